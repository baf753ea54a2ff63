package dev.wdproxy.runtime.http;

import com.google.common.base.Throwables;
import dev.wdproxy.runtime.admin.Responses;
import dev.wdproxy.runtime.config.HttpLimits;
import dev.wdproxy.runtime.config.Port;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Jetty server with a connector for each port. Its threads never run a handler, so they are free for probes. */
final class JettyServer {
    private static final Logger LOG = LoggerFactory.getLogger(JettyServer.class);
    private static final int LARGEST_POOLED_BUFFER = 32 * 1024;
    private static final int POOLED_BYTES = 1024 * 1024;

    private final Server server;
    private final List<PortConnector> connectors = new ArrayList<>();

    JettyServer(List<PortSpec> ports, HttpLimits limits, RequestDispatcher dispatcher) {
        // Each port has its own threads, so that a flood of TLS handshakes on one does not queue in front of another.
        List<IoThreads> pools =
                ports.stream().map(port -> new IoThreads(port.key())).toList();
        server = new Server(
                pools.get(0),
                new ScheduledExecutorScheduler("wd-http-timer", true),
                new ArrayByteBufferPool(0, -1, LARGEST_POOLED_BUFFER, -1, POOLED_BYTES, POOLED_BYTES));
        for (int i = 0; i < ports.size(); i++) {
            connectors.add(new PortConnector(server, pools.get(i), ports.get(i), limits));
        }
        connectors.forEach(server::addConnector);
        server.setErrorHandler(JettyServer::answerRejected);
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                HttpExchange exchange = new HttpExchange(request, response, callback);
                // Going to the back of the queue stops a client that pipelines requests from keeping this thread.
                request.getConnectionMetaData()
                        .getConnector()
                        .getExecutor()
                        .execute(() -> dispatcher.dispatch(exchange));
                return true;
            }
        });
    }

    /** Returns the bound addresses by key. After a failure, the caller still calls {@link #stop}. */
    Map<String, InetSocketAddress> start() {
        Map<String, InetSocketAddress> bound = new LinkedHashMap<>();
        for (PortConnector connector : connectors) {
            PortSpec port = connector.spec();
            try {
                bound.put(port.key(), connector.bind());
            } catch (IOException e) {
                throw Port.cannotListen(port.key() + ".port", port.address(), e);
            }
        }
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException("the HTTP server did not start", e);
        }
        return bound;
    }

    void stop() {
        try {
            server.stop();
        } catch (Exception e) {
            LOG.warn("The HTTP server did not stop cleanly", e);
        }
        // A server that never started does not close its ports.
        connectors.forEach(PortConnector::close);
    }

    /** Replaces Jetty's HTML pages, for the requests that it rejects by itself. */
    private static boolean answerRejected(Request request, Response response, Callback callback) {
        if (request.getAttribute(ErrorHandler.ERROR_EXCEPTION) instanceof Throwable cause) {
            reportOutOfMemory(cause);
        }
        int status = response.getStatus();
        String path = Objects.toString(request.getHttpURI().getPath(), "");
        HttpExchange.write(Responses.error(status, HttpStatus.getMessage(status), path), response, callback);
        return true;
    }

    /** Jetty would log the error and carry on. The handler for uncaught exceptions ends the process. */
    static void reportOutOfMemory(Throwable failure) {
        Thread thread = Thread.currentThread();
        Throwables.getCausalChain(failure).stream()
                .filter(OutOfMemoryError.class::isInstance)
                .findFirst()
                .ifPresent(error -> thread.getUncaughtExceptionHandler().uncaughtException(thread, error));
    }

    /** One port's threads: an acceptor, a selector, and on demand a few that parse requests and encrypt. */
    private static final class IoThreads extends QueuedThreadPool {
        private static final int PERMANENT = 2;
        private static final int IDLE_MILLIS = 5_000;

        IoThreads(String key) {
            super(PERMANENT + Math.min(8, Math.max(2, Runtime.getRuntime().availableProcessors())), PERMANENT);
            setName("wd-http-" + key);
            setDaemon(true);
            setIdleTimeout(IDLE_MILLIS);
            setReservedThreads(0);
        }

        @Override
        protected void startThread() {
            try {
                super.startThread();
            } catch (OutOfMemoryError e) {
                reportOutOfMemory(e);
                throw e;
            }
        }

        @Override
        protected void onJobFailure(Throwable failure) {
            reportOutOfMemory(failure);
            super.onJobFailure(failure);
        }
    }
}
