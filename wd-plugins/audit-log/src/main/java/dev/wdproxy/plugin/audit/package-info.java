/** Writes one line of JSON for each call: who asked for what, and how it ended. */
@NullMarked
package dev.wdproxy.plugin.audit;

import org.jspecify.annotations.NullMarked;
