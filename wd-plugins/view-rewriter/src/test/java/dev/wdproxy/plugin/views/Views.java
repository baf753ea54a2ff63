package dev.wdproxy.plugin.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/** Views as each engine stores them. They are all called v. */
final class Views {
    static final String WRITABLE = "access-control-type: READ_AND_WRITE_AND_CREATE";
    static final String NAMESPACE = "view.catalogAndNamespace.part.1";
    static final String UNSAFE = "wd cannot serve this view";

    private Views() {}

    static String[] writable(String key) {
        return new String[] {
            "access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST", "writable-database-white-list: ['.*']", key
        };
    }

    static Table hive(String database, String sql) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(List.of(new FieldSchema("id", "int", null)));
        storage.setSerdeInfo(new SerDeInfo());
        return new Table(
                "v", database, "alice", 0, 0, 0, storage, new ArrayList<>(), new HashMap<>(), sql, sql, "VIRTUAL_VIEW");
    }

    static Table spark(String database, String current, String sql) {
        Table view = hive(database, sql);
        view.putToParameters("view.catalogAndNamespace.numParts", "2");
        view.putToParameters("view.catalogAndNamespace.part.0", "spark_catalog");
        view.putToParameters(NAMESPACE, current);
        return view;
    }

    static Table trino(String database, String kind, String json) {
        Table view = hive(database, "/* Presto " + kind + " */");
        view.setViewOriginalText(
                "/* Presto " + kind + ": " + Base64.getEncoder().encodeToString(json.getBytes(UTF_8)) + " */");
        view.putToParameters("presto_view", "true");
        return view;
    }

    static Table iceberg(String database, String sql) {
        Table view = hive(database, sql);
        view.putToParameters("table_type", "ICEBERG-VIEW");
        view.putToParameters("metadata_location", "s3://lake/v/metadata/1.metadata.json");
        return view;
    }

    static String json(Table trinoView) {
        String text = trinoView.getViewOriginalText();
        return new String(Base64.getDecoder().decode(text.substring(text.indexOf(": ") + 2, text.length() - 3)), UTF_8);
    }

    static Table get(Iface metastore, String database) throws TException {
        return metastore.get_table_req(new GetTableRequest(database, "v")).getTable();
    }

    static String text(Iface metastore, String database) throws TException {
        return get(metastore, database).getViewExpandedText();
    }

    /** Creates a view in place of the last one. */
    static void put(Iface metastore, Table view) throws TException {
        if (metastore.get_all_tables(view.getDbName()).contains("v")) {
            metastore.drop_table(view.getDbName(), "v", false);
        }
        metastore.create_table(view);
    }
}
