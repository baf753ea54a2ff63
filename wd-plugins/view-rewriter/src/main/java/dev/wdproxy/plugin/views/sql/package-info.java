/** Finds where a query names databases, without a grammar. Start at {@link dev.wdproxy.plugin.views.sql.Query}. */
@NullMarked
package dev.wdproxy.plugin.views.sql;

import org.jspecify.annotations.NullMarked;
