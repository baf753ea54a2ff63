/** Plugin {@code database-resolver}: which metastore owns a database, and listings across them all. */
@NullMarked
package dev.wdproxy.plugin.resolver;

import org.jspecify.annotations.NullMarked;
