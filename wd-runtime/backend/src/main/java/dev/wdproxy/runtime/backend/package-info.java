/** Pooled connections to metastores. */
@NullMarked
package dev.wdproxy.runtime.backend;

import org.jspecify.annotations.NullMarked;
