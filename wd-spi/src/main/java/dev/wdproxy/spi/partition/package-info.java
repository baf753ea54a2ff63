/** Parses and compares the typed values in partition names. */
@NullMarked
package dev.wdproxy.spi.partition;

import org.jspecify.annotations.NullMarked;
