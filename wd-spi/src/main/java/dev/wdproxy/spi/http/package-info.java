/** Routes on the HTTP port. */
@NullMarked
package dev.wdproxy.spi.http;

import org.jspecify.annotations.NullMarked;
