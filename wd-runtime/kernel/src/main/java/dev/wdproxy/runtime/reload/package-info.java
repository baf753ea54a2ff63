/** Building a new generation when the configuration changes, and swapping it in. */
@NullMarked
package dev.wdproxy.runtime.reload;

import org.jspecify.annotations.NullMarked;
