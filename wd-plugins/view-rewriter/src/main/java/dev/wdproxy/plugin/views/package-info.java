/** Keeps a view's references on the tables that they mean. Start at {@link dev.wdproxy.plugin.views.ViewRewriter}. */
@NullMarked
package dev.wdproxy.plugin.views;

import org.jspecify.annotations.NullMarked;
