/** Finding, loading and ordering plugins. */
@NullMarked
package dev.wdproxy.runtime.plugin;

import org.jspecify.annotations.NullMarked;
