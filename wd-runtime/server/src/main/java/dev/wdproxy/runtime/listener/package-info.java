/** The Thrift port. */
@NullMarked
package dev.wdproxy.runtime.listener;

import org.jspecify.annotations.NullMarked;
