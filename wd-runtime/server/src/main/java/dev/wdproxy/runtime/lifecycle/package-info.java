/** The order in which the server's parts start and stop. */
@NullMarked
package dev.wdproxy.runtime.lifecycle;

import org.jspecify.annotations.NullMarked;
