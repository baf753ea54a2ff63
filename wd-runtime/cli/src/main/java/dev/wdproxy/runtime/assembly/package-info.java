/** Makes an archive of wd with chosen plugins. */
@NullMarked
package dev.wdproxy.runtime.assembly;

import org.jspecify.annotations.NullMarked;
