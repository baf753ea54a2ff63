/** Loads the plugins in the folders of an installation. */
@NullMarked
package dev.wdproxy.runtime.loader;

import org.jspecify.annotations.NullMarked;
