/** Plugin {@code mapped-tables}: which tables of a database clients may see. */
@NullMarked
package dev.wdproxy.plugin.tables;

import org.jspecify.annotations.NullMarked;
