/** Two real metastores with sample tables, and the packaged wd in front of them. */
@NullMarked
package dev.wdproxy.distribution.demo;

import org.jspecify.annotations.NullMarked;
