/** Metrics, and the results of status polls and reloads. */
@NullMarked
package dev.wdproxy.runtime.status;

import org.jspecify.annotations.NullMarked;
