/** The parts of a plugin that outlast reloads, such as a server on a port of its own. */
@NullMarked
package dev.wdproxy.spi.service;

import org.jspecify.annotations.NullMarked;
