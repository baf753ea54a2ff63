/** Measures the packaged wd beside a direct connection, a plain TCP relay and Waggle Dance. */
@NullMarked
package dev.wdproxy.distribution.benchmark;

import org.jspecify.annotations.NullMarked;
