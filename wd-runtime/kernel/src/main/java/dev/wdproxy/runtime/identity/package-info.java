/** Who is calling: users' names, and who may act for whom. */
@NullMarked
package dev.wdproxy.runtime.identity;

import org.jspecify.annotations.NullMarked;
