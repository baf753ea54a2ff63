/** Tables' parameters and column statistics. */
@NullMarked
package dev.wdproxy.support.table;

import org.jspecify.annotations.NullMarked;
