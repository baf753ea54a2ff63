/** The memory budget, which limits the heap that calls and plugins use by making them spill, wait or fail. */
@NullMarked
package dev.wdproxy.runtime.memory;

import org.jspecify.annotations.NullMarked;
