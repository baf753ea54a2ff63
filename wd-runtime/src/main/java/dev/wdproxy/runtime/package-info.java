/** The runtime as a whole. {@link dev.wdproxy.runtime.Proxy} is its only entry point for other code. */
@NullMarked
package dev.wdproxy.runtime;

import org.jspecify.annotations.NullMarked;
