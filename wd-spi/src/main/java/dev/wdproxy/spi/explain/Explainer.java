package dev.wdproxy.spi.explain;

import java.util.List;

/**
 * Tells {@code wd explain} which of a plugin's rules apply to a name. It only gives reasons: the verdicts come from
 * running the router and the guards.
 *
 * <p>Plugins implement it. It runs on one thread, in a chain whose start hooks have not run, and must not change
 * anything. If it throws, the command fails.
 */
@FunctionalInterface
public interface Explainer {
    /** Returns the rules that apply, or an empty list if none does. */
    List<Finding> explain(Question question);
}
