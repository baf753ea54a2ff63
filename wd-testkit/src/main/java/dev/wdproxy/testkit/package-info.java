/** The real runtime in front of fake metastores, for tests. Start at {@link dev.wdproxy.testkit.ProxyExtension}. */
@NullMarked
package dev.wdproxy.testkit;

import org.jspecify.annotations.NullMarked;
