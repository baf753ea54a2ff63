package dev.wdproxy.plugin.compat.meaning;

import static dev.wdproxy.plugin.compat.meaning.TableKinds.EXTERNAL;
import static dev.wdproxy.plugin.compat.meaning.TableKinds.PURGE;
import static dev.wdproxy.spi.operation.ClientGeneration.BEFORE_HIVE_4;
import static dev.wdproxy.spi.operation.ClientGeneration.HIVE_4;
import static dev.wdproxy.support.table.TableParameters.isTrue;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * Has one drop delete the files that the client's own generation would, and no others. Hive 4 goes by a table's
 * {@code external.table.purge}; earlier releases delete those of every managed table, and of no external one.
 */
record Deletions(Sides sides, Turns turns) {
    private static final Set<Action> DROPS = Set.of(Action.DROP_TABLE, Action.DROP_PARTITIONS, Action.DROP_DATABASE);
    private static final int BATCH_SIZE = 100;

    /** Marks an external table that wd has made managed, so that it is put back even if that wd is killed. */
    private static final String LENT = "wd.managed.for.purge";

    static boolean askedBy(Operation operation) {
        return DROPS.contains(operation.action());
    }

    /** Hive 4 purges every table that is created as a managed one, whatever its properties said. */
    static Reply create(Sides sides) throws TException {
        if (sides.client() != HIVE_4 || sides.translatesTables()) {
            return sides.pass();
        }
        return sides.chain().proceed(sides.call().edit(Table.class, table -> {
            if (isManagedButKept(table)) {
                table.putToParameters(PURGE, "TRUE");
            }
        }));
    }

    /** A client that read a table while it was lent would keep it managed, and an older one's drop then takes its files. */
    static Reply alter(Sides sides) throws TException {
        return sides.chain().proceed(sides.call().edit(Table.class, Deletions::takeBack));
    }

    Reply drop() throws TException {
        Target subject = sides.subject().orElse(null);
        if (subject == null || !sides.parameters().uses("deleteData")) {
            return sides.pass();
        }
        List<Target> toKeep = new ArrayList<>();
        List<Target> toDelete = new ArrayList<>();
        // No drop may meet a table that is managed only for the sake of another.
        Object turn = List.of(sides.metastore().name(), subject.database());
        turns.share(turn);
        try {
            if (sides.client() != (sides.translatesTables() ? HIVE_4 : BEFORE_HIVE_4)) {
                sort(subject, toKeep, toDelete);
            }
            if (!toKeep.isEmpty() && action() != Action.DROP_DATABASE) {
                return sides.chain().proceed(sides.with("deleteData", false));
            }
            if (toDelete.isEmpty()) {
                return sendAfter(toKeep);
            }
        } finally {
            turns.unshare(turn);
        }
        turns.take(turn);
        try {
            return whileManaged(toDelete, toKeep);
        } finally {
            turns.release(turn);
        }
    }

    /** Finds the tables whose files the server would wrongly delete, and those that it would wrongly keep. */
    private void sort(Target subject, List<Target> toKeep, List<Target> toDelete) throws TException {
        for (Table table : disputed(subject)) {
            Target target = new Target(subject.catalog(), subject.database(), table.getTableName(), true);
            if (sides.client() == ClientGeneration.UNKNOWN) {
                throw new CallRefusedException("Hive 4 and earlier releases disagree on whether to delete the files of "
                        + Names.quoted(target.qualifiedName()) + ", given its " + PURGE
                        + ", and the client has not shown which it is; read the table first on the same connection");
            }
            (sides.translatesTables() || isManagedButKept(table) ? toKeep : toDelete).add(target);
        }
    }

    private Action action() {
        return sides.call().operation().action();
    }

    /** The tables that the drop concerns, and whose files the two generations treat differently. */
    private List<Table> disputed(Target subject) throws TException {
        if (action() != Action.DROP_DATABASE) {
            return sides.table(subject).filter(this::isDisputed).stream().toList();
        }
        // No metastore drops its default database, so none of that one's tables may go ahead of the refusal.
        List<String> names = sides.parameters().uses("cascade") && !DefaultLocations.isInDefaultDatabase(subject)
                ? sides.sideCalls().get_all_tables(sides.call().markedDatabase(subject))
                : List.of();
        List<Table> disputed = new ArrayList<>();
        for (int start = 0; start < names.size(); start += BATCH_SIZE) {
            GetTablesRequest request = new GetTablesRequest(subject.database());
            request.setCatName(sides.call().namesCatalog() ? subject.catalog() : null);
            request.setTblNames(names.subList(start, Math.min(names.size(), start + BATCH_SIZE)));
            request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
            sides.sideCalls().get_table_objects_by_name_req(request).getTables().stream()
                    .filter(this::isDisputed)
                    .forEach(disputed::add);
        }
        return disputed;
    }

    private boolean isDisputed(Table table) {
        return sides.translatesTables()
                ? asksForPurge(table) && !TableKinds.standsForManaged(table)
                : asksForPurge(table) || isManagedButKept(table);
    }

    private static boolean asksForPurge(Table table) {
        return (isTrue(table, EXTERNAL) || isTrue(table, LENT)) && isTrue(table, PURGE);
    }

    /** On Hive 4 it would be an external table whose purge was turned off. */
    private static boolean isManagedButKept(Table table) {
        return TableKinds.isPlainManaged(table)
                && table.isSetParameters()
                && table.getParameters().containsKey(PURGE)
                && !isTrue(table, PURGE);
    }

    /** A cascade has one flag for all its tables, so those whose files stay go first. */
    private Reply sendAfter(List<Target> toKeep) throws TException {
        for (Target table : toKeep) {
            sides.sideCalls().drop_table(sides.call().markedDatabase(table), requireNonNull(table.table()), false);
        }
        return sides.pass();
    }

    /** wd touches no files, and the server deletes only a managed table's. */
    private Reply whileManaged(List<Target> tables, List<Target> toKeep) throws TException {
        int lent = 0;
        Reply reply;
        try {
            while (lent < tables.size()) {
                sides.edit(tables.get(lent++), Deletions::lend);
            }
            reply = sendAfter(toKeep);
        } catch (TException e) {
            putBack(tables.subList(0, lent), "the drop failed (" + e.getMessage() + ")");
            throw e;
        }
        if (action() == Action.DROP_PARTITIONS) {
            putBack(tables, "the partitions were dropped");
        }
        return reply;
    }

    private static boolean lend(Table table) {
        if (!asksForPurge(table)) {
            return false;
        }
        TableKinds.makeManaged(table);
        table.putToParameters(LENT, "true");
        return true;
    }

    private static boolean takeBack(Table table) {
        if (!isTrue(table, LENT)) {
            return false;
        }
        table.getParameters().remove(LENT);
        TableKinds.makeExternal(table);
        return true;
    }

    private void putBack(List<Target> tables, String outcome) throws ProxyException {
        List<String> left = new ArrayList<>();
        TException cause = null;
        for (Target table : tables) {
            try {
                sides.edit(table, Deletions::takeBack);
            } catch (TException e) {
                left.add(Names.quoted(table.qualifiedName()));
                cause = e;
            }
        }
        if (cause != null) {
            throw new ProxyException(
                    outcome + ", and wd could not make " + String.join(", ", left)
                            + " external again; set the property EXTERNAL=TRUE, and unset " + LENT,
                    cause);
        }
    }
}
