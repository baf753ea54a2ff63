/** What operators reach: the HTTP port, the admin API, status polling and logging. */
@NullMarked
package dev.wdproxy.runtime.admin;

import org.jspecify.annotations.NullMarked;
