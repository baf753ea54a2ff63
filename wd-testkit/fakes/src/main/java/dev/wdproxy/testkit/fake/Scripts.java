package dev.wdproxy.testkit.fake;

import java.util.LinkedHashSet;
import java.util.Set;

/** The scripts of one fake, and the choice among them. */
final class Scripts {
    private final Set<Script> active = new LinkedHashSet<>();

    synchronized void add(Script script) {
        active.add(script);
    }

    synchronized void clear() {
        active.forEach(Script::release);
        active.clear();
    }

    /** The script for the next call of this method, or one that changes nothing. */
    synchronized Script take(String method) {
        Script chosen = new Script(this, null);
        for (Script script : active) {
            if (script.covers(method)) {
                if (script.useOnce()) {
                    return script;
                }
                if (script.isUnlimited()) {
                    chosen = script;
                }
            }
        }
        return chosen;
    }
}
