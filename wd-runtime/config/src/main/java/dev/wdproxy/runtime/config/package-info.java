/** The two YAML files, bound to records, with every mistake traced to its line. */
@NullMarked
package dev.wdproxy.runtime.config;

import org.jspecify.annotations.NullMarked;
