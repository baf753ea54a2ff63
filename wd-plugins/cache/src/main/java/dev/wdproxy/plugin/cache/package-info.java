/** Plugin {@code cache}: answers repeated reads from memory, and forgets what a write through wd may have changed. */
@NullMarked
package dev.wdproxy.plugin.cache;

import org.jspecify.annotations.NullMarked;
