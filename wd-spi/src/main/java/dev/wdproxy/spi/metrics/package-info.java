/** What plugins count, and what observers can read. */
@NullMarked
package dev.wdproxy.spi.metrics;

import org.jspecify.annotations.NullMarked;
