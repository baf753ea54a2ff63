/** How metastores are reached. */
@NullMarked
package dev.wdproxy.spi.connect;

import org.jspecify.annotations.NullMarked;
