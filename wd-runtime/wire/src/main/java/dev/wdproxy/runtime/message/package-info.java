/** Calls and replies, read and changed on their bytes as the table of operations directs. */
@NullMarked
package dev.wdproxy.runtime.message;

import org.jspecify.annotations.NullMarked;
