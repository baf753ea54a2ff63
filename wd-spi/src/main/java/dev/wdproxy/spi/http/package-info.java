/** Handlers and routes on HTTP ports. */
@NullMarked
package dev.wdproxy.spi.http;

import org.jspecify.annotations.NullMarked;
