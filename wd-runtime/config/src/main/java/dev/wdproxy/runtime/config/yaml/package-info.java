/** Reads YAML, with Jackson's parser, into entries that know their lines. Nothing here knows what a key means. */
@NullMarked
package dev.wdproxy.runtime.config.yaml;

import org.jspecify.annotations.NullMarked;
