/** The state store on disk. */
@NullMarked
package dev.wdproxy.runtime.state;

import org.jspecify.annotations.NullMarked;
