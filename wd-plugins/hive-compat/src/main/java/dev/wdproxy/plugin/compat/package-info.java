/** Plugin {@code hive-compat}: one set of methods for clients, whichever version of Hive a metastore runs. */
@NullMarked
package dev.wdproxy.plugin.compat;

import org.jspecify.annotations.NullMarked;
