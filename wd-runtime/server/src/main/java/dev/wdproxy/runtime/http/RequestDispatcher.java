package dev.wdproxy.runtime.http;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.admin.Responses;
import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.naming.Names;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a request from its path to its handler.
 *
 * <p>Probes and refusals are answered on Jetty's thread. Authentication and handlers may block, so they run on workers,
 * behind a queue for each port, plugin and access. A queued request holds no generation; if there has been a reload by its turn,
 * it is routed and checked again.
 */
final class RequestDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(RequestDispatcher.class);
    private static final String AUTHENTICATORS = "the authenticators";

    private final AdminSettings settings;
    private final Generations generations;
    private final Scheduler scheduler;
    private final Endpoints endpoints;
    private final AccessCheck access;
    private final Map<QueueKey, RequestQueue> queues = new ConcurrentHashMap<>();
    private final Set<CountDownLatch> inFlight = ConcurrentHashMap.newKeySet();
    private volatile boolean draining;

    @Inject
    RequestDispatcher(
            AdminSettings settings,
            Generations generations,
            Scheduler scheduler,
            Endpoints endpoints,
            AccessCheck access) {
        this.settings = settings;
        this.generations = generations;
        this.scheduler = scheduler;
        this.endpoints = endpoints;
        this.access = access;
    }

    /** Does not block. */
    void dispatch(HttpExchange exchange) {
        String path = exchange.rawPath();
        try {
            RequestTarget target = RequestTarget.parse(path, exchange.rawQuery());
            path = exchange.port().isPlugins() ? target.path() : settings.plainPath(target.path());
            Optional<Route.Response> probe = endpoints.probe(exchange, path);
            if (probe.isPresent()) {
                exchange.answer(probe.get());
                return;
            }
            Generation generation = generations.peek().orElseThrow(RequestDispatcher::stopping);
            new Routed(exchange, target, path, generation, endpoints.find(exchange, path, generation)).admit();
        } catch (HttpException | RuntimeException e) {
            exchange.answer(errorFor(e, "wd", path));
        }
    }

    /** Refuses new requests to plugins' handlers, and waits for the requests that are being served. */
    void drain(Duration timeout) {
        draining = true;
        long deadline = System.nanoTime() + timeout.toNanos();
        for (CountDownLatch request : List.copyOf(inFlight)) {
            if (!Uninterruptibles.awaitUninterruptibly(request, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                LOG.warn("Stopping with {} HTTP request(s) still being served", inFlight.size());
                return;
            }
        }
    }

    private static HttpException stopping() {
        return new HttpException(503, "wd is stopping");
    }

    private static Route.Response errorFor(Throwable failure, String culprit, String path) {
        OutOfMemory.rethrowFrom(failure);
        Optional<HttpException> expected = ErrorStatuses.of(failure);
        if (expected.isPresent()) {
            return Responses.error(
                    expected.get().status(), String.valueOf(expected.get().getMessage()), path);
        }
        LOG.error("Could not answer a request for {}: {} failed", Names.quoted(path), culprit, failure);
        return Responses.error(500, "wd's log has the cause", path);
    }

    /** A request, and what answers it in one generation. */
    private final class Routed {
        private final HttpExchange exchange;
        private final RequestTarget target;
        private final String path;
        private final Generation generation;
        private final Endpoint endpoint;

        Routed(HttpExchange exchange, RequestTarget target, String path, Generation generation, Endpoint endpoint) {
            this.exchange = exchange;
            this.target = target;
            this.path = path;
            this.generation = generation;
            this.endpoint = endpoint;
        }

        void admit() throws HttpException {
            refuseIfDraining();
            if (endpoint.access() == Access.USER) {
                enqueue(AUTHENTICATORS, exchange.address(), this::authenticate);
                return;
            }
            if (endpoint.access() == Access.ADMIN) {
                access.requireAdmin(exchange);
            }
            Caller nobody = new Caller(Optional.empty(), List.of(), exchange.address());
            enqueue(endpoint.owner(), exchange.address(), () -> handle(nobody, Map.of()));
        }

        private void refuseIfDraining() throws HttpException {
            if (draining && !endpoint.servesWhileDraining()) {
                throw stopping();
            }
        }

        private void authenticate() throws HttpException {
            Authenticated proven = access.requireUser(exchange, generation.authentication());
            // From here on the threads are shared by user, since many users may come from one address.
            enqueue(endpoint.owner(), proven.caller().user(), () -> handle(proven.caller(), proven.responseHeaders()));
        }

        private void handle(Caller caller, Map<String, String> responseHeaders)
                throws IOException, InterruptedException, TException {
            responseHeaders.forEach(exchange::addHeader);
            List<String> segments = target.segmentsAfter(endpoint.prefix(), path);
            HandlerRequest request = new HandlerRequest(exchange, segments, target.query(), caller, settings.http());
            HandlerResponse response = new HandlerResponse(exchange);
            ContextLoader scope = new ContextLoader(endpoint.loader());
            try (scope;
                    request;
                    response) {
                endpoint.handler().handle(request, response);
                response.finish();
            }
        }

        private void enqueue(String owner, Object client, Work work) {
            RequestQueue queue = queues.computeIfAbsent(
                    new QueueKey(exchange.port().key(), owner, endpoint.access()),
                    key -> new RequestQueue(settings.http().maxRequests(), scheduler.workers()));
            exchange.enqueue(queue, client, () -> runWithLease(owner, work));
        }

        private void runWithLease(String owner, Work work) {
            CountDownLatch done = new CountDownLatch(1);
            inFlight.add(done);
            try {
                boolean isCurrent = generations.with(current -> current.equals(generation) && run(owner, work));
                if (!isCurrent) {
                    dispatch(exchange);
                }
            } catch (TException closed) {
                exchange.answer(errorFor(stopping(), owner, path));
            } finally {
                inFlight.remove(done);
                done.countDown();
            }
        }

        /** Returns true, having ended the exchange or queued it again. */
        private boolean run(String owner, Work work) {
            try {
                refuseIfDraining();
                work.run();
            } catch (Exception | Error e) {
                fail(owner, e);
            }
            return true;
        }

        private void fail(String owner, Throwable failure) {
            try {
                OutOfMemory.rethrowFrom(failure);
            } catch (OutOfMemoryError e) {
                exchange.abort();
                throw e;
            }
            if (!exchange.hasBegun()) {
                exchange.answer(errorFor(failure, owner, path));
                return;
            }
            exchange.abort();
            if (exchange.isBroken()) {
                LOG.debug("The client did not read the answer for {}", Names.quoted(path), failure);
            } else {
                LOG.error("Aborted the answer for {}: {} failed", Names.quoted(path), owner, failure);
            }
        }
    }

    /** Each access has its own threads, so that anonymous clients cannot take those of users or of the admin. */
    private record QueueKey(String port, String owner, Access access) {}

    /** A part of a request's work that may block. */
    private interface Work {
        void run() throws IOException, InterruptedException, TException;
    }
}
