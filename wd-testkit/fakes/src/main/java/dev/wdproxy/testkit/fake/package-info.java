/** In-memory Hive metastores on real sockets. Start at {@link dev.wdproxy.testkit.fake.FakeMetastore}. */
@NullMarked
package dev.wdproxy.testkit.fake;

import org.jspecify.annotations.NullMarked;
