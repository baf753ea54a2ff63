package dev.wdproxy.spi.naming;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.ForeignKeys;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Trait;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetProjectionsSpec;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.thrift.TException;

/**
 * Hides databases and tables in the same way for every plugin and every operation. Guards call it, on any thread. An
 * exception from their filter propagates to them.
 */
public final class Visibility {
    private static final List<String> NAME_FIELDS = List.of("dbName", "tableName");

    private Visibility() {}

    /**
     * Passes a call on as if the objects that the filter rejects did not exist.
     *
     * <ul>
     *   <li>A call about a hidden object gets "not found".
     *   <li>A call that would create an object with a hidden name, or rename one to it, is refused.
     *   <li>Hidden objects are removed from replies, before a listing's limit is applied.
     * </ul>
     */
    public static Reply proceed(Call call, Chain chain, Filter<Target> visible) throws TException {
        if (call.targets().isEmpty()) {
            requireDatabaseIfUnlabelled(call);
        }
        for (Target target : call.targets()) {
            if (visible.keeps(target)) {
                continue;
            }
            if (call.operation().action() != Action.GET_TABLES) {
                return hidden(call, target);
            }
            return visible.keeps(target.withoutTable())
                    ? withoutHiddenTables(call, chain, target, visible)
                    : call.notFound(target.withoutTable());
        }
        return RowLimits.applyLast(
                call, all -> send(withNamedRows(all), chain, visible).retain(visible));
    }

    /**
     * Passes on a routed call whose targets are all visible, and protects the hidden objects that it does not name. The
     * call is refused if it would change a hidden table's foreign key, and hidden table names are removed from its
     * error. The reply is not filtered.
     */
    public static Reply send(Call call, Chain chain, Filter<Target> visible) throws TException {
        try {
            ForeignKeys.check(call, chain, visible);
            return chain.proceed(call);
        } catch (TException e) {
            throw ErrorTexts.hide(e, call, visible);
        }
    }

    /**
     * Adds the database and table name to a call that fetches only some fields of tables, since its rows cannot be
     * filtered without them. The request does not determine the names either: Hive 4 treats even its database as a
     * pattern.
     */
    public static Call withNamedRows(Call call) throws TException {
        if (call.operation().action() != Action.GET_TABLES) {
            return call;
        }
        return call.map(GetProjectionsSpec.class, projection -> {
            // With no fields, it asks for all.
            if (projection.getFieldListSize() > 0) {
                NAME_FIELDS.stream()
                        .filter(field -> !projection.getFieldList().contains(field))
                        .forEach(projection::addToFieldList);
            }
            return projection;
        });
    }

    /**
     * Answers a call that names a hidden object: with "not found", or with a refusal if the call would create that
     * name.
     */
    public static Reply hidden(Call call, Target target) throws TException {
        boolean isNewName = call.operation().is(Trait.CREATING)
                || (target.isWritten() && !target.equals(call.targets().get(0)));
        if (isNewName) {
            throw new CallRefusedException("the name " + Names.quoted(target.qualifiedName()) + " is not mapped");
        }
        return call.notFound(target);
    }

    /**
     * Refuses a call that names no database, if its reply would include hidden databases in a form that cannot be
     * filtered.
     */
    public static void requireDatabaseIfUnlabelled(Call call) throws CallRefusedException {
        if (call.operation().is(Trait.UNLABELLED)) {
            throw new CallRefusedException("name a database: the answer for all of them would cover hidden objects");
        }
    }

    /** Hive skips the missing tables of a batch, so a hidden one must not fail the rest. */
    private static Reply withoutHiddenTables(Call call, Chain chain, Target database, Filter<Target> visible)
            throws TException {
        List<String> kept = new ArrayList<>();
        Call narrowed = call.map(GetTablesRequest.class, request -> {
            for (String table : request.getTblNames()) {
                if (visible.keeps(new Target(database.catalog(), database.database(), table, false))) {
                    kept.add(table);
                }
            }
            request.setTblNames(kept);
            return request;
        });
        return kept.isEmpty()
                ? call.emptyListing()
                : send(withNamedRows(narrowed), chain, visible).retain(visible);
    }
}
