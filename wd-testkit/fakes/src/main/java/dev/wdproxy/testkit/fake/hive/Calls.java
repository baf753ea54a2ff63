package dev.wdproxy.testkit.fake.hive;

import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;

/** What the calls of every subject work with. They run one at a time, on arguments that they may keep and change. */
interface Calls extends Iface {
    Store store();

    Session session();
}
