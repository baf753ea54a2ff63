/** The order of plugins, and the class loader that keeps them apart. */
@NullMarked
package dev.wdproxy.runtime.plugin;

import org.jspecify.annotations.NullMarked;
