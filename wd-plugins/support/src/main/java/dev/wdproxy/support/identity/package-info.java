/** Address ranges and users' groups. */
@NullMarked
package dev.wdproxy.support.identity;

import org.jspecify.annotations.NullMarked;
