/** Answers calls whose partition expression the metastore cannot read, by evaluating it on the partitions' names. */
@NullMarked
package dev.wdproxy.plugin.compat.expression;

import org.jspecify.annotations.NullMarked;
