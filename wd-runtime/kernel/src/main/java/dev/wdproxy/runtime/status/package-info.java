/** What wd knows of its own health. It belongs to the process, and so outlasts reloads. */
@NullMarked
package dev.wdproxy.runtime.status;

import org.jspecify.annotations.NullMarked;
