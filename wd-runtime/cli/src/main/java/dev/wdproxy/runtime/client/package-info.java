/** How commands reach the running wd. */
@NullMarked
package dev.wdproxy.runtime.client;

import org.jspecify.annotations.NullMarked;
