/** The threads that all parts of wd share, and tasks that repeat on them. */
@NullMarked
package dev.wdproxy.runtime.task;

import org.jspecify.annotations.NullMarked;
