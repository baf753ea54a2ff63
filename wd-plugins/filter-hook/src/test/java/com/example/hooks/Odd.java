package com.example.hooks;

import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.MetaStoreFilterHook;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;

/** Hooks with one peculiarity each. */
public final class Odd {
    private Odd() {}

    public abstract static class Abstract implements MetaStoreFilterHook {}

    public static class WrongConstructor implements MetaStoreFilterHook {
        public WrongConstructor(String text) {}
    }

    public static class BadInitializer implements MetaStoreFilterHook {
        static final int SIZE = Integer.parseInt("many");
    }

    public static class SetLater extends Configured implements MetaStoreFilterHook {
        @Override
        public List<String> filterDatabases(List<String> names) {
            return List.of(getConf().get("only"));
        }
    }

    /** Holds four calls inside hooks at once, and fails if two of them are in the same instance. */
    public static class Unshareable implements MetaStoreFilterHook {
        public static final AtomicInteger MADE = new AtomicInteger();
        private static final CyclicBarrier TOGETHER = new CyclicBarrier(4);
        private final AtomicBoolean busy = new AtomicBoolean();
        private final HiveConf conf;

        public Unshareable(HiveConf conf) {
            this.conf = conf;
            conf.set("instances", conf.get("instances", "") + "i");
            MADE.incrementAndGet();
        }

        @Override
        public Table filterTable(Table table) throws MetaException {
            if (busy.getAndSet(true)) {
                throw new MetaException("shared");
            }
            try {
                TOGETHER.await(1, TimeUnit.MINUTES);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            busy.set(false);
            table.setOwner(conf.get("instances"));
            return table;
        }
    }
}
