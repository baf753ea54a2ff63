package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Rules;
import java.time.Duration;

/** All translations. A method that a server lacks is refused unless one of them stands in for it. */
public final class Subjects {
    private Subjects() {}

    public static Rules declare(Duration lockWait) {
        Rules rules = new Rules();
        // First, because it must see a request's snapshot before a flat method loses it.
        Snapshots.declare(rules);
        Contexts.declare(rules);
        Catalogs.declare(rules);
        Databases.declare(rules);
        Functions.declare(rules);
        TableReads.declare(rules);
        TableWrites.declare(rules);
        ConditionalAlters.declare(rules, lockWait);
        PartitionReads.declare(rules);
        PartitionWrites.declare(rules);
        Constraints.declare(rules);
        Statistics.declare(rules);
        Transactions.declare(rules);
        Locks.declare(rules);
        Events.declare(rules);
        Connectors.declare(rules);
        AbsentObjects.declare(rules);
        Administration.declare(rules);
        return rules;
    }
}
