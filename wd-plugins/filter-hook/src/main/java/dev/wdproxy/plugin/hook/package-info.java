/** Runs operators' Hive filter hooks on the replies to reads. */
@NullMarked
package dev.wdproxy.plugin.hook;

import org.jspecify.annotations.NullMarked;
