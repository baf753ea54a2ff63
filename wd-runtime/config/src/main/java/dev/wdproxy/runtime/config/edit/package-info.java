/** Decides whether an edit of the files may apply, or could be an accident that gives rights. */
@NullMarked
package dev.wdproxy.runtime.config.edit;

import org.jspecify.annotations.NullMarked;
