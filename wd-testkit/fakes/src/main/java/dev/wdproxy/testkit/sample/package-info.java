/** Generated calls and replies for every method, as bytes, for tests that must cover the whole interface. */
@NullMarked
package dev.wdproxy.testkit.sample;

import org.jspecify.annotations.NullMarked;
