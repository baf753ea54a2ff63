/** Folders in storage, for plugins that judge or touch locations. */
@NullMarked
package dev.wdproxy.support.storage;

import org.jspecify.annotations.NullMarked;
