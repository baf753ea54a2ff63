/** The translations, grouped by what they are about. */
@NullMarked
package dev.wdproxy.plugin.compat.subject;

import org.jspecify.annotations.NullMarked;
