/** The HTTP server: wd's own ports and the plugins', on Jetty's core. */
@NullMarked
package dev.wdproxy.runtime.http;

import org.jspecify.annotations.NullMarked;
