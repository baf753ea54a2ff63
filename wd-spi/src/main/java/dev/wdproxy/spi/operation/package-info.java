/** The table of operations: what each metastore method does, and where names travel in it. */
@NullMarked
package dev.wdproxy.spi.operation;

import org.jspecify.annotations.NullMarked;
