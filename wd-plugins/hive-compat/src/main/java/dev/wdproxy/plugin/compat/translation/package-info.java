/** The means to declare and run translations. */
@NullMarked
package dev.wdproxy.plugin.compat.translation;

import org.jspecify.annotations.NullMarked;
