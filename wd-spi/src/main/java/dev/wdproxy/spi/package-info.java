/**
 * What a plugin sees. Start at {@link dev.wdproxy.spi.Plugin}.
 *
 * <p>Here and in the packages below, nothing is null unless it is marked {@code @Nullable}; the fields of Hive's structs
 * may be. Whatever is immutable is safe on any thread. A minor release may add constants to an enum, and methods to an
 * interface that the runtime implements, so plugins must not implement those.
 */
@NullMarked
package dev.wdproxy.spi;

import org.jspecify.annotations.NullMarked;
