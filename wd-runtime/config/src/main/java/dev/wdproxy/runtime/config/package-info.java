/**
 * The two YAML files, bound to records, with every mistake traced to its line.
 *
 * <p>A {@code Configuration} merges the sources into entries. The runtime and plugins read them through a {@code Section},
 * which {@code SectionMapper} binds with Jackson. Entries that nobody has read are then reported.
 */
@NullMarked
package dev.wdproxy.runtime.config;

import org.jspecify.annotations.NullMarked;
