/** What operators reach: health, the admin API and status polling. */
@NullMarked
package dev.wdproxy.runtime.admin;

import org.jspecify.annotations.NullMarked;
