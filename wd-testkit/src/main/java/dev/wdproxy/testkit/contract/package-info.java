/** Tests that every plugin should pass. Start at {@link dev.wdproxy.testkit.contract.PluginContract}. */
@NullMarked
package dev.wdproxy.testkit.contract;

import org.jspecify.annotations.NullMarked;
