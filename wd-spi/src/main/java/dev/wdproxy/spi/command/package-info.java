/** Plugins' own subcommands of {@code bin/wd}. */
@NullMarked
package dev.wdproxy.spi.command;

import org.jspecify.annotations.NullMarked;
