/** How the names that clients use relate to a metastore's own, and which objects they may see. */
@NullMarked
package dev.wdproxy.spi.naming;

import org.jspecify.annotations.NullMarked;
