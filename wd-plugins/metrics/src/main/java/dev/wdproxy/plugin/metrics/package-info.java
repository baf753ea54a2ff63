/** Counts calls, and exports the counts and wd's status to Prometheus and Graphite. */
@NullMarked
package dev.wdproxy.plugin.metrics;

import org.jspecify.annotations.NullMarked;
