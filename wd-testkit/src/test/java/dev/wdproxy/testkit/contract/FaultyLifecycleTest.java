package dev.wdproxy.testkit.contract;

import static dev.wdproxy.testkit.contract.Trial.assertFails;
import static dev.wdproxy.testkit.contract.Trial.stamped;

import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.testkit.ProxyExtension;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.timer.Timer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Plugins that get state or resources wrong, and what the contract says of each. */
class FaultyLifecycleTest {
    @RegisterExtension
    final ProxyExtension cleanup = new ProxyExtension();

    @Test
    void keepingACallsStateInAField() {
        AtomicReference<String> database = new AtomicReference<>();
        Trial trial = Trial.of(context -> context.intercept(Stage.SHAPE, Action.GET_TABLE, (call, chain) -> {
            database.set(call.targets().get(0).database());
            Reply reply = chain.proceed(call);
            return stamped(reply, database.get());
        }));

        assertFails(trial::answersConcurrentCallsAsSingleOnes)
                .hasMessageContaining("treats `get_table_req` differently beside other calls:"
                        + " reply.success.table.parameters[stamp] is 'bystander_db', not 'sales'");
    }

    @Test
    void addingToAFieldOnEachReload() {
        Trial trial = Trial.withFields(() -> {
            List<String> rules = new CopyOnWriteArrayList<>();
            return context -> {
                rules.add("rule");
                context.intercept(Stage.SHAPE, (call, chain) -> chain.proceed(stamped(call, String.join(",", rules))));
            };
        });

        assertFails(trial::behavesTheSameDuringAndAfterAReload)
                .hasMessageContaining("treats `create_table` differently after a reload:"
                        + " call.tbl.parameters[stamp] is 'rule,rule,rule', not 'rule'");
    }

    @Test
    void closingWhatTheOldChainStillUses() {
        Trial trial = Trial.withFields(() -> {
            AtomicReference<AtomicBoolean> latest = new AtomicReference<>(new AtomicBoolean());
            return context -> {
                AtomicBoolean open = new AtomicBoolean(true);
                latest.getAndSet(open).set(false);
                context.intercept(Stage.SHAPE, Action.GET_TABLE, (call, chain) -> {
                    Reply reply = chain.proceed(call);
                    return open.get() ? stamped(reply, "yes") : reply;
                });
            };
        });

        assertFails(trial::behavesTheSameDuringAndAfterAReload)
                .hasMessageContaining("treats `get_table` differently when it is in flight during a reload")
                .hasMessageNotContaining("after a reload");
    }

    @Test
    void startingOnlyOnce() {
        Trial trial = Trial.withFields(() -> {
            AtomicBoolean registered = new AtomicBoolean();
            return context -> {
                if (registered.getAndSet(true)) {
                    throw new IllegalStateException("already registered");
                }
            };
        });

        assertFails(trial::behavesTheSameDuringAndAfterAReload)
                .hasMessageContaining("cannot be configured a second time")
                .hasMessageContaining("already registered");
    }

    @Test
    void leakingOneOfEverything() {
        AtomicInteger ids = new AtomicInteger();
        Trial trial =
                new Trial(() -> context -> {
                    Path file = context.config("file", Path.class).orElseThrow();
                    int port = context.config("peer", MetastoreUris.class)
                            .orElseThrow()
                            .addresses()
                            .get(0)
                            .port();
                    context.onStart(() -> leak(file, port, ids.incrementAndGet()));
                    context.onClose(() -> {
                        throw new IOException("cannot flush");
                    });
                }) {
                    @Override
                    protected String configuration() {
                        return "file: ${home}/notes\npeer: ${second}";
                    }
                };

        assertFails(trial::leavesNothingBehindWhenClosed)
                .hasMessageContaining("leaves the thread 'refresher' behind after close")
                .hasMessageContaining("leaves an open connection to the metastore behind")
                .hasMessageContaining("leaves the MBean faulty:id=")
                .hasMessageContaining("throws from a close hook: java.io.IOException: cannot flush")
                .matches(e -> !OS.LINUX.isCurrentOs() || e.getMessage().contains("leaves the open file notes behind"));
    }

    private void leak(Path file, int port, int id) {
        try {
            ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "refresher"));
            pool.execute(() -> {});
            AutoCloseable stop = pool::shutdown;
            cleanup.closeLater(stop);
            cleanup.closeLater(Files.newOutputStream(file));
            cleanup.closeLater(new Socket(InetAddress.getLoopbackAddress(), port));
            ObjectName name = new ObjectName("faulty:id=" + id);
            ManagementFactory.getPlatformMBeanServer().registerMBean(new Timer(), name);
            cleanup.closeLater(() -> ManagementFactory.getPlatformMBeanServer().unregisterMBean(name));
        } catch (IOException | JMException e) {
            throw new IllegalStateException(e);
        }
    }
}
