/** Connections to metastores and from clients: dialers, transport layers, endpoints and providers. */
@NullMarked
package dev.wdproxy.spi.connect;

import org.jspecify.annotations.NullMarked;
