package dev.wdproxy.testkit.fake;

import java.util.ArrayList;
import java.util.List;

/** The calls that have reached a fake, oldest first. */
final class CallLog {
    private final List<ReceivedCall> all = new ArrayList<>();
    private final List<ReceivedCall> known = new ArrayList<>();

    synchronized void add(ReceivedCall call, boolean counts) {
        all.add(call);
        if (counts) {
            known.add(call);
        }
    }

    synchronized List<ReceivedCall> all() {
        return List.copyOf(all);
    }

    /** All but wd's tries of methods that the fake lacks. */
    synchronized List<ReceivedCall> known() {
        return List.copyOf(known);
    }

    synchronized void clear() {
        all.clear();
        known.clear();
    }
}
