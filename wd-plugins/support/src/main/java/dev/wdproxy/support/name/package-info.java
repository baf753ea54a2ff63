/** Database names with a catalog marker. */
@NullMarked
package dev.wdproxy.support.name;

import org.jspecify.annotations.NullMarked;
