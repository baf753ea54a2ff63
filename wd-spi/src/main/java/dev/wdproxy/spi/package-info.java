/**
 * The API that plugins are written against. Start at {@link dev.wdproxy.spi.Plugin}.
 *
 * <p>These rules hold here and in the subpackages:
 *
 * <ul>
 *   <li>Nothing is null unless it is marked {@code @Nullable}. The fields of Hive's structs may be null.
 *   <li>Immutable types are safe to use on any thread.
 *   <li>A minor release may add constants to an enum, and methods to an interface that the runtime implements. So do
 *       not implement those interfaces in a plugin.
 *   <li>Only routers and translators need the members that are marked {@link dev.wdproxy.spi.Advanced}.
 * </ul>
 */
@NullMarked
package dev.wdproxy.spi;

import org.jspecify.annotations.NullMarked;
