/** The chain of interceptors, the runtime's own links in it, and its generated {@code Iface}. */
@NullMarked
package dev.wdproxy.runtime.chain;

import org.jspecify.annotations.NullMarked;
