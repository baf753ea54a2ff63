/** Plugin {@code read-replica}: sends the reads that may lag to a metastore's read-only servers. */
@NullMarked
package dev.wdproxy.plugin.replica;

import org.jspecify.annotations.NullMarked;
