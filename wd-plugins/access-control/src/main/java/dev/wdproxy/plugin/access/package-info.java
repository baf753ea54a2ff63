/** Plugin {@code access-control}: what may be written on each metastore. */
@NullMarked
package dev.wdproxy.plugin.access;

import org.jspecify.annotations.NullMarked;
