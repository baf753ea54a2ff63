/** Tracking writes, telling which reads may be stale, and retrying calls. */
@NullMarked
package dev.wdproxy.support.call;

import org.jspecify.annotations.NullMarked;
