/** One reading of the configuration brought to life: what the plugins register, and the chain that is built of it. */
@NullMarked
package dev.wdproxy.runtime.generation;

import org.jspecify.annotations.NullMarked;
