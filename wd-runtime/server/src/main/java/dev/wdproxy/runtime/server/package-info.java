/** The kernel as a server: its wiring, its life cycle, and the files that it watches. */
@NullMarked
package dev.wdproxy.runtime.server;

import org.jspecify.annotations.NullMarked;
