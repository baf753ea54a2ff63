/** Loading, ordering and configuring plugins, and what they register. */
@NullMarked
package dev.wdproxy.runtime.plugin;

import org.jspecify.annotations.NullMarked;
