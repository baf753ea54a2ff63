/** Measures the packaged wd beside a direct connection and a plain TCP relay. */
@NullMarked
package dev.wdproxy.distribution.benchmark;

import org.jspecify.annotations.NullMarked;
