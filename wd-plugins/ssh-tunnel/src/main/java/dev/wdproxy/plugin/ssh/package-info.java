/** Plugin {@code ssh-tunnel}: reaches a metastore through one or more SSH servers. */
@NullMarked
package dev.wdproxy.plugin.ssh;

import org.jspecify.annotations.NullMarked;
