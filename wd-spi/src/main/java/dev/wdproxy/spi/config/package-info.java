/** A plugin's configuration keys, read as typed records. */
@NullMarked
package dev.wdproxy.spi.config;

import org.jspecify.annotations.NullMarked;
