/** Calls and replies, read and changed as bytes according to the table of operations. */
@NullMarked
package dev.wdproxy.runtime.message;

import org.jspecify.annotations.NullMarked;
