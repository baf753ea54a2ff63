/** What a plugin sees. Start at {@link dev.wdproxy.spi.Plugin}. Nothing is null unless marked so. */
@NullMarked
package dev.wdproxy.spi;

import org.jspecify.annotations.NullMarked;
