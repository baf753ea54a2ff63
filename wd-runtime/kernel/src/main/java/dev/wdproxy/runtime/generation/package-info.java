/** A generation is all that wd builds from one version of the configuration. Each reload makes a new one. */
@NullMarked
package dev.wdproxy.runtime.generation;

import org.jspecify.annotations.NullMarked;
