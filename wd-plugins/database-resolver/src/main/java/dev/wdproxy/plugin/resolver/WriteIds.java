package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.support.table.TableParameters;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.add_write_ids_to_min_history_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.lock_args;
import org.apache.thrift.TException;

/**
 * Gives each table the write ids of its own metastore. The client's snapshot means something only to the primary, so
 * any other answers as of now. Hive and Trino lock a table before they ask for the ids that they read by, and by then
 * the lock's {@link Companion} keeps the files of that moment.
 */
record WriteIds(Federation federation, Forwarder forwarder, Locks locks, Companions companions) {
    /** {@code get_valid_write_ids}, which Hive 4 sends for all the tables of a statement, transactional or not. */
    Reply snapshot(Call call, Chain chain) throws TException {
        Map<Member, List<Target>> tables = byOwner(call);
        if (tables.keySet().stream().allMatch(Member::isPrimary) || (tables.size() == 1 && !call.inTransaction())) {
            return forwarder.intercept(call, chain);
        }
        GetValidWriteIdsRequest request =
                call.find(GetValidWriteIdsRequest.class).get(0);
        if (request.isSetWriteId()) {
            return forwarder.intercept(call, chain);
        }
        List<Map.Entry<Member, List<Target>>> parts = new ArrayList<>(tables.entrySet());
        if (call.isCheck()) {
            // A check ends with the primary's part, so the guards must have seen the others by then.
            parts.sort(Comparator.comparing(part -> part.getKey().isPrimary()));
        }
        Map<String, TableValidWriteIds> found = new HashMap<>();
        for (Map.Entry<Member, List<Target>> part : parts) {
            Member owner = part.getKey();
            if (owner.isPrimary()) {
                List<String> names =
                        part.getValue().stream().map(Target::qualifiedName).toList();
                Call narrowed = call.edit(GetValidWriteIdsRequest.class, own -> own.setFullTableNames(names));
                forwarder
                        .forward(narrowed, owner, chain)
                        .find(TableValidWriteIds.class)
                        .forEach(ids -> found.put(ids.getFullTableName(), ids));
            } else {
                found.putAll(asOfNow(call, request, owner, part.getValue(), chain));
            }
        }
        List<TableValidWriteIds> answer = new ArrayList<>();
        for (String name : request.getFullTableNames()) {
            TableValidWriteIds ids = found.get(name);
            if (ids == null) {
                throw new CallRefusedException(Names.quoted(name) + " is not database.table");
            }
            answer.add(ids);
        }
        return call.reply(new GetValidWriteIdsResponse(answer));
    }

    /** A table that is not transactional has no write ids, which wd can say also for a metastore that knows of none. */
    private static Map<String, TableValidWriteIds> asOfNow(
            Call call, GetValidWriteIdsRequest request, Member owner, List<Target> tables, Chain chain)
            throws TException {
        Call routed = call.to(owner.metastore).authoritative();
        Iface metastore = chain.client(routed);
        Map<String, TableValidWriteIds> found = new HashMap<>();
        Map<String, Target> transactional = new HashMap<>();
        for (Target table : tables) {
            String name = table.qualifiedName();
            Optional<Target> own = owner.ownName(table.database())
                    .map(database -> new Target(table.catalog(), database, table.table(), false));
            if (own.isPresent() && isTransactional(call.tableRequest(own.get()), metastore)) {
                transactional.put(name, own.get());
            } else {
                found.put(name, new TableValidWriteIds(name, 0, List.of(), ByteBuffer.allocate(0)));
            }
        }
        if (transactional.isEmpty()) {
            return found;
        }
        List<Target> asked = transactional.values().stream().distinct().toList();
        // In one call, so that a join sees one moment.
        List<TableValidWriteIds> all = metastore
                .get_valid_write_ids(new GetValidWriteIdsRequest(
                        asked.stream().map(Target::qualifiedName).toList()))
                .getTblValidWriteIds();
        transactional.forEach((name, own) -> {
            TableValidWriteIds ids = all.get(asked.indexOf(own)).deepCopy();
            ids.setFullTableName(name);
            found.put(name, ids);
        });
        if (request.isSetValidTxnList()
                && call.clientGeneration() != ClientGeneration.BEFORE_HIVE_4
                && Compactions.areNumberedOn(chain.abilities(routed))) {
            for (Target table : asked) {
                new Compactions(owner, chain.abilities(routed), table, metastore)
                        .requireAgreement(request.getValidTxnList());
            }
        }
        return found;
    }

    private static boolean isTransactional(GetTableRequest request, Iface metastore) throws TException {
        try {
            return TableParameters.isTransactional(
                    metastore.get_table_req(request).getTable());
        } catch (NoSuchObjectException e) {
            return false;
        }
    }

    /**
     * {@code add_write_ids_to_min_history}, by which Hive 4 says what it is about to read. A companion has told the
     * owner so already, unless the client reads without locks. Then wd locks for it.
     */
    Reply keepHistory(Call call, Chain chain) throws TException {
        List<Target> foreign = byOwner(call).entrySet().stream()
                .filter(part -> !part.getKey().isPrimary())
                .flatMap(part -> part.getValue().stream())
                .toList();
        if (foreign.isEmpty()
                || !call.inTransaction()
                || !(call.arguments() instanceof add_write_ids_to_min_history_args arguments)) {
            return forwarder.intercept(call, chain);
        }
        if (!companions.hasAny(arguments.getTxnId())) {
            LockRequest request = new LockRequest(
                    foreign.stream().map(WriteIds::forReading).toList(),
                    call.caller().user().orElse("wd"),
                    "wd");
            request.setTxnid(arguments.getTxnId());
            locks.intercept(call.withArguments(new lock_args(request)), chain);
        }
        foreign.forEach(table -> arguments.getWriteIds().remove(table.qualifiedName()));
        return arguments.getWriteIds().isEmpty()
                ? call.reply(null)
                : forwarder.intercept(call.withArguments(arguments), chain);
    }

    private static LockComponent forReading(Target table) {
        LockComponent component = new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, table.database());
        component.setTablename(table.table());
        component.setOperationType(DataOperationType.SELECT);
        component.setIsTransactional(true);
        return component;
    }

    private Map<Member, List<Target>> byOwner(Call call) throws TException {
        Map<Member, List<Target>> tables = new LinkedHashMap<>();
        for (Target target : call.targets()) {
            Member owner = federation.ownership.ownerOf(target.catalog(), target.database());
            if (owner == null || target.table() == null) {
                // The forwarder has the answer to those.
                return Map.of();
            }
            tables.computeIfAbsent(owner, unused -> new ArrayList<>()).add(target);
        }
        return tables;
    }
}
