/** Plugin {@code name-mapping}: second names for databases. */
@NullMarked
package dev.wdproxy.plugin.aliases;

import org.jspecify.annotations.NullMarked;
