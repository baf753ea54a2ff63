/** The command line. */
@NullMarked
package dev.wdproxy.runtime.cli;

import org.jspecify.annotations.NullMarked;
