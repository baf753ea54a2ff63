/**
 * Maps the database names that clients use to a metastore's own names, matches names against patterns, and hides
 * objects.
 */
@NullMarked
package dev.wdproxy.spi.naming;

import org.jspecify.annotations.NullMarked;
