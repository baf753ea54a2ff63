/**
 * The location check, which stops a call from making a metastore delete or move files that its caller may not write.
 */
@NullMarked
package dev.wdproxy.runtime.location;

import org.jspecify.annotations.NullMarked;
