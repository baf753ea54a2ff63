/** The kernel. {@link dev.wdproxy.runtime.Proxy} is the entry point for a program that embeds it. */
@NullMarked
package dev.wdproxy.runtime;

import org.jspecify.annotations.NullMarked;
