/** The location check: no call has a metastore delete or move files that the guards keep from its caller. */
@NullMarked
package dev.wdproxy.runtime.location;

import org.jspecify.annotations.NullMarked;
