package dev.wdproxy.testkit.contract;

import static dev.wdproxy.testkit.contract.Trial.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.command.Command;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A plugin with a service and an HTTP handler passes the contract as it is, and the contract finds its leaks. */
class ServiceContractTest {
    @RegisterExtension
    final ProxyExtension cleanup = new ProxyExtension();

    private final AtomicInteger starts = new AtomicInteger();

    /** It has a port, a thread and a data folder, and calls the chain. */
    class Gateway implements Service {
        private final ServiceContext<String> context;
        final ExecutorService worker = Executors.newSingleThreadExecutor(task -> new Thread(task, "gateway"));
        ServerSocket port;

        Gateway(ServiceContext<String> context) {
            this.context = context;
        }

        @Override
        public void start() throws Exception {
            starts.incrementAndGet();
            port = new ServerSocket();
            port.bind(context.listenAddress(0));
            Files.writeString(context.dataFolder().resolve("notes"), context.config());
            worker.submit(() -> context.plugin().client(Caller.INTERNAL).get_all_databases())
                    .get();
        }

        @Override
        public void close() throws IOException {
            worker.shutdown();
            port.close();
        }
    }

    /** Its close fails before it has released anything. */
    class LeakyGateway extends Gateway {
        LeakyGateway(ServiceContext<String> context) {
            super(context);
        }

        @Override
        public void close() throws IOException {
            AutoCloseable release = super::close;
            cleanup.closeLater(release);
            throw new IOException("cannot flush");
        }
    }

    @Test
    void aPluginThatOnlyHasCommandsIsActive() {
        Trial trial = new Trial(() -> context -> {}) {
            @Override
            protected Plugin plugin() {
                return new Plugin() {
                    @Override
                    public String name() {
                        return "greeter";
                    }

                    @Override
                    public void configure(PluginContext context) {}

                    @Override
                    public List<Command> commands() {
                        return List.of(new Command("greet", "Greets.", List.of(), invocation -> 0));
                    }
                };
            }
        };

        trial.actsUnlessItOnlyObserves();
        assertFails(Trial.of(context -> {})::actsUnlessItOnlyObserves).hasMessageContaining("did nothing");
    }

    /** The other checks are about interceptors, and it has none. */
    @Test
    void aPluginThatOnlyServesPasses() {
        Trial trial = Trial.of(context -> {
            context.service(Gateway.class, Gateway::new, "started", Map.of());
            context.httpPort()
                    .handle(
                            "/databases",
                            (request, response) -> response.json(
                                    context.client(request.caller()).get_all_databases()));
        });

        trial.startsNothingUnderWdCheck();
        assertThat(starts).hasValue(0);

        trial.leavesNothingBehindWhenClosed();
        assertThat(starts).hasPositiveValue();

        trial.actsUnlessItOnlyObserves();
    }

    @Test
    void aPluginThatOnlyPublishesPasses() {
        Trial.of(context -> context.publish("faulty.region", String.class, "eu"))
                .actsUnlessItOnlyObserves();
    }

    /** An HttpClient's thread ends once the client is collected, which would make the result depend on chance. */
    @Test
    void aClosedServiceIsKeptFromTheGarbageCollector() {
        ContextRecorder recorder = new ContextRecorder();
        List<WeakReference<Service>> created = new ArrayList<>();
        Trial trial = Trial.of(context -> context.service(
                Gateway.class,
                service -> {
                    Gateway gateway = new Gateway(service);
                    created.add(new WeakReference<>(gateway));
                    return gateway;
                },
                "started",
                Map.of()));
        try (ProxyExtension proxy = new ProxyExtension()) {
            proxy.plugins(recorder.wrap(trial.plugin())).primary("main", FakeMetastore.builder());
            proxy.start();
        }

        try {
            System.gc();

            assertThat(created).singleElement().extracting(WeakReference::get).isNotNull();
        } finally {
            Reference.reachabilityFence(recorder);
        }
    }

    @Test
    void aServiceThatFailsToCloseIsFound() {
        Trial trial = Trial.of(context -> context.service(LeakyGateway.class, LeakyGateway::new, "started", Map.of()));

        assertFails(trial::leavesNothingBehindWhenClosed)
                .hasMessageContaining("leaves the thread 'gateway' behind after close")
                .hasMessageContaining("throws from its service's close")
                .matches(e -> !OS.LINUX.isCurrentOs() || e.getMessage().contains("leaves the listening port "));
    }

    @Test
    void workThatBelongsInTheServicesStartIsFoundInConfigure() {
        Trial trial = new Trial(() -> this::startsInConfigure) {
            @Override
            protected String configuration() {
                return "file: ${home}/notes";
            }
        };

        assertFails(trial::startsNothingUnderWdCheck)
                .hasMessageContaining("leaves the thread 'eager' behind under `wd check`")
                .hasMessageContaining("creates notes under `wd check`")
                .hasMessageContaining("Map.of(ContractCheck.DRY_RUN, ");
    }

    private void startsInConfigure(PluginContext context) {
        ExecutorService worker = Executors.newSingleThreadExecutor(task -> new Thread(task, "eager"));
        worker.execute(() -> {});
        AutoCloseable stop = worker::shutdown;
        cleanup.closeLater(stop);
        try {
            Files.writeString(context.config("file", Path.class).orElseThrow(), "started");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
