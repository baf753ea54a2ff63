/** Thrift as bytes: reading, storing, spilling and writing, with no knowledge of Hive. */
@NullMarked
package dev.wdproxy.runtime.wire;

import org.jspecify.annotations.NullMarked;
