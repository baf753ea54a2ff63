package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.support.table.TableParameters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Truncates on Hive 2, whose clients do that themselves. wd touches no files, so it has the server do it: dropping a
 * scratch table that lies on the same folders deletes them, and making another brings them back. The table and its
 * partitions are never dropped.
 */
final class Truncation {
    private static final Logger LOG = LoggerFactory.getLogger(Truncation.class);
    private static final int BATCH_SIZE = 300;
    private static final String FILES = "numFiles";
    private static final List<String> COUNTS = List.of(FILES, "totalSize", "numRows", "rawDataSize");
    private static final EnvironmentContext AS_GIVEN = new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));

    private final Call call;
    private final Server server;
    private final Table table;

    private Truncation(Call call, Server server) throws TException {
        this.call = call;
        this.server = server;
        table = server.table(call);
    }

    static Reply truncate(Call call, Server server) throws TException {
        if (!server.has(Feature.FOLDERS) || server.has(Feature.CATALOGS)) {
            throw server.lacks("equivalent of truncate_table");
        }
        if (!call.catalog().equals(Target.DEFAULT_CATALOG)) {
            throw server.lacks("catalogs");
        }
        new Truncation(call, server).run();
        return call.reply(null);
    }

    /** Statistics go first, so that none stay exact if the rest fails. It is also when the server checks rights. */
    private void run() throws TException {
        String database = table.getDbName();
        String name = table.getTableName();
        String folder = folderOf(table.getSd());
        if (table.getPartitionKeysSize() == 0) {
            table.setParameters(emptied(table.getParameters()));
            server.send(call, "alter_table_with_environment_context", database, name, table, AS_GIVEN);
            empty(List.of(folder));
            return;
        }
        Fields arguments = Fields.arguments(call);
        List<String> names = arguments.has("partNames")
                ? arguments.list("partNames", String.class)
                : server.names(call, "get_partition_names", database, name, -1);
        for (int from = 0; from < names.size(); from += BATCH_SIZE) {
            List<String> batch = names.subList(from, Math.min(names.size(), from + BATCH_SIZE));
            List<Partition> partitions = server.send(call, "get_partitions_by_names", database, name, batch)
                    .find(Partition.class);
            List<String> folders = new ArrayList<>();
            for (Partition partition : partitions) {
                folders.add(folderOf(partition.getSd()));
                partition.setParameters(emptied(partition.getParameters()));
            }
            if (!folders.isEmpty()) {
                server.send(call, "alter_partitions_with_environment_context", database, name, partitions, AS_GIVEN);
                empty(folders);
            }
        }
    }

    /** A scratch table without a location would be given one of its own. */
    private static String folderOf(@Nullable StorageDescriptor storage) throws CallRefusedException {
        if (storage == null || !storage.isSetLocation() || storage.getLocation().isEmpty()) {
            throw new CallRefusedException("the table or one of its partitions has no folder to empty");
        }
        return storage.getLocation();
    }

    private static Map<String, String> emptied(@Nullable Map<String, String> parameters) {
        Map<String, String> changed = new HashMap<>(parameters == null ? Map.of() : parameters);
        changed.remove(Snapshots.EXACT);
        COUNTS.forEach(count -> changed.put(count, "0"));
        return changed;
    }

    private void empty(List<String> folders) throws TException {
        withScratchTable(folders, true);
        // A drop only logs that it could not delete. The server counts the files of a new partition, though.
        if (withScratchTable(folders, false).stream()
                .anyMatch(made -> made.isSetParameters()
                        && !made.getParameters().getOrDefault(FILES, "0").equals("0"))) {
            throw new ProxyException(server + ", and left files in the table's folders; its log has the cause");
        }
    }

    private List<Partition> withScratchTable(List<String> folders, boolean deleting) throws TException {
        Table scratch = scratchTable(folders.get(0), deleting);
        String database = scratch.getDbName();
        String name = scratch.getTableName();
        List<Partition> partitions = new ArrayList<>();
        for (String folder : folders) {
            List<String> values = List.of(String.valueOf(partitions.size()));
            partitions.add(new Partition(values, database, name, 0, 0, storageAt(folder), Map.of()));
        }
        try {
            server.send(call, "create_table", scratch);
            List<Partition> made = server.send(
                            call, "add_partitions_req", new AddPartitionsRequest(database, name, partitions, false))
                    .find(Partition.class);
            server.send(call, "drop_table", database, name, deleting);
            return made;
        } catch (TException e) {
            discard(database, name);
            throw e;
        }
    }

    private void discard(String database, String name) {
        try {
            server.send(call, "drop_table", database, name, false);
        } catch (NoSuchObjectException gone) {
            // It was never made, or the drop went through.
        } catch (TException e) {
            LOG.warn(
                    "Table {}.{} may be left over; make it external before dropping it; {}", database, name, server, e);
        }
    }

    private Table scratchTable(String folder, boolean managed) {
        Table scratch = new Table();
        scratch.setDbName(table.getDbName());
        scratch.setTableName("wd_truncate_" + UUID.randomUUID().toString().replace("-", ""));
        scratch.setOwner(table.getOwner());
        scratch.setTableType(managed ? "MANAGED_TABLE" : "EXTERNAL_TABLE");
        scratch.setSd(storageAt(folder));
        scratch.addToPartitionKeys(new FieldSchema("n", "string", null));
        scratch.putToParameters("EXTERNAL", managed ? "FALSE" : "TRUE");
        scratch.putToParameters("auto.purge", String.valueOf(TableParameters.isTrue(table, "auto.purge")));
        scratch.putToParameters(
                "comment", "Made by wd to truncate " + table.getTableName() + ", on whose files it lies");
        return scratch;
    }

    private StorageDescriptor storageAt(String folder) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.addToCols(new FieldSchema("c", "string", null));
        storage.setLocation(folder);
        storage.setInputFormat(table.getSd().getInputFormat());
        storage.setOutputFormat(table.getSd().getOutputFormat());
        storage.setSerdeInfo(new SerDeInfo(null, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", Map.of()));
        return storage;
    }
}
