/** What the command line finds out about a chain that is never started. */
@NullMarked
package dev.wdproxy.runtime.diagnosis;

import org.jspecify.annotations.NullMarked;
