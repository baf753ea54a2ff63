package org.apache.hadoop.hive.metastore;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;

/** The base class of hooks that override only some methods. It filters nothing. */
public class DefaultMetaStoreFilterHookImpl implements MetaStoreFilterHook {
    public DefaultMetaStoreFilterHookImpl(Configuration conf) {}

    /** Hive 2.3. */
    public DefaultMetaStoreFilterHookImpl(HiveConf conf) {}
}
