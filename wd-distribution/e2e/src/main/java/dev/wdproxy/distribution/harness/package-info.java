/** Runs real metastores, real clients and the packaged wd as child processes that listen on loopback only. */
@NullMarked
package dev.wdproxy.distribution.harness;

import org.jspecify.annotations.NullMarked;
