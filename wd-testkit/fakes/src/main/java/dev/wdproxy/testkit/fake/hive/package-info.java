/**
 * What a fake metastore holds, and how each version of Hive answers. Not API.
 *
 * <p>Each {@code *Calls} interface overrides the {@code Iface} methods of one subject with default methods, so the
 * compiler checks their signatures and the other methods need no code.
 */
@NullMarked
package dev.wdproxy.testkit.fake.hive;

import org.jspecify.annotations.NullMarked;
