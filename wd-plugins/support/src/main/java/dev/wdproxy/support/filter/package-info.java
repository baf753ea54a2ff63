/** The grammar of partition filters. */
@NullMarked
package dev.wdproxy.support.filter;

import org.jspecify.annotations.NullMarked;
