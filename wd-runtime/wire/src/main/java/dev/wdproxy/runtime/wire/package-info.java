/** Reads, stores, spills and writes Thrift messages as bytes, with no knowledge of Hive. */
@NullMarked
package dev.wdproxy.runtime.wire;

import org.jspecify.annotations.NullMarked;
