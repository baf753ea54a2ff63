/** Starts and stops the plugins' services, which outlast reloads. */
@NullMarked
package dev.wdproxy.runtime.service;

import org.jspecify.annotations.NullMarked;
