package dev.wdproxy.plugin.hook;

import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Metastore;
import java.util.Objects;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.MetaStoreFilterHook;
import org.apache.thrift.TException;

/** The instances of one metastore's hook. Hooks are not written to be shared, so each serves one call at a time. */
final class Hooks {
    /** Each holds a copy of Hive's thousand settings, so those that a burst made are not all kept. */
    private static final int MAX_IDLE = 64;

    private final HookClass type;
    private final HiveConf settings;
    private final BlockingDeque<MetaStoreFilterHook> idle = new LinkedBlockingDeque<>(MAX_IDLE);

    /** Makes the first instance, so that a hook which rejects its settings stops the start. */
    Hooks(HookClass type, Metastore metastore) {
        this.type = type;
        settings = type.loader().within(() -> settingsOf(type, metastore));
        idle.add(type.loader().within(this::newInstance));
    }

    private static HiveConf settingsOf(HookClass type, Metastore metastore) {
        try {
            HiveConf conf = new HiveConf();
            conf.set("hive.metastore.filter.hook", type.name());
            metastore.properties().forEach(conf::set);
            return conf;
        } catch (RuntimeException | LinkageError e) {
            throw new UnusableHookException("its HiveConf cannot be made", e);
        }
    }

    private MetaStoreFilterHook newInstance() {
        return type.newInstance(new HiveConf(settings));
    }

    HookClass type() {
        return type;
    }

    <T> T use(Mapper<MetaStoreFilterHook, T> task) throws TException {
        return type.loader().within(() -> {
            MetaStoreFilterHook hook = Objects.requireNonNullElseGet(idle.pollFirst(), this::newInstance);
            try {
                return task.apply(hook);
            } finally {
                boolean unused = idle.offerFirst(hook);
            }
        });
    }
}
