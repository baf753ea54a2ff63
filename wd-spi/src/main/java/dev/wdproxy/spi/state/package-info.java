/** What plugins keep across restarts. */
@NullMarked
package dev.wdproxy.spi.state;

import org.jspecify.annotations.NullMarked;
