/** The memory budget: who holds how much of the heap, and who must wait or is refused. */
@NullMarked
package dev.wdproxy.runtime.memory;

import org.jspecify.annotations.NullMarked;
