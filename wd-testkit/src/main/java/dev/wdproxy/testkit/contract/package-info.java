/** What every plugin must do, as tests to inherit. Start at {@link dev.wdproxy.testkit.contract.PluginContract}. */
@NullMarked
package dev.wdproxy.testkit.contract;

import org.jspecify.annotations.NullMarked;
