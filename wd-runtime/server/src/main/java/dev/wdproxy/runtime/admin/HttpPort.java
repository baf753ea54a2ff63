package dev.wdproxy.runtime.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.Port;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.generation.RegisteredRoute;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.lifecycle.Readiness;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.reload.Installer;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.http.Route.Response;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.naming.Names;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP port: health, the admin API, and plugins' routes. */
public final class HttpPort implements Part {
    private static final Logger LOG = LoggerFactory.getLogger(HttpPort.class);
    private static final int MAX_BODY = 1024 * 1024;
    private static final Response UP = Response.ok(Responses.JSON, "{\"status\":\"UP\"}");
    private static final Response NOT_READY = new Response(503, Responses.JSON, "{\"status\":\"OUT_OF_SERVICE\"}");

    /** The JDK's server takes its limits only from system properties, and has none by default. */
    private static final Map<String, String> SERVER_DEFAULTS = Map.of(
            "sun.net.httpserver.maxReqTime", "30",
            "sun.net.httpserver.maxRspTime", "120",
            "sun.net.httpserver.nodelay", "true",
            "jdk.httpserver.maxConnections", "1000");

    private final AdminSettings settings;
    private final Generations generations;
    private final FederationsApi federations;
    private final Installer installer;
    private final Readiness readiness;
    private final Scheduler scheduler;
    private final List<HttpServer> servers = new ArrayList<>();

    @Inject
    HttpPort(
            AdminSettings settings,
            Generations generations,
            FederationsApi federations,
            Installer installer,
            Readiness readiness,
            Scheduler scheduler) {
        this.settings = settings;
        this.generations = generations;
        this.federations = federations;
        this.installer = installer;
        this.readiness = readiness;
        this.scheduler = scheduler;
    }

    @Override
    public synchronized void start() {
        SERVER_DEFAULTS.forEach(System.getProperties()::putIfAbsent);
        settings.httpPorts().forEach(this::open);
    }

    /** The open ports, the main one first. */
    public synchronized List<InetSocketAddress> addresses() {
        return servers.stream().map(HttpServer::getAddress).toList();
    }

    private void open(WebPort port, InetSocketAddress address) {
        try {
            HttpServer server = HttpServers.create(port, address, generations);
            server.createContext("/", this::handle);
            server.setExecutor(scheduler.workers());
            server.start();
            servers.add(server);
        } catch (IOException e) {
            throw Port.cannotListen(port.key() + ".port", address, e);
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath().replaceFirst("(?<=.)/$", "");
            Response response;
            try {
                response = answer(exchange, settings.plainPath(path));
            } catch (Exception | LinkageError e) {
                OutOfMemory.rethrowFrom(e);
                LOG.error("Could not answer a request for {}", Names.quoted(path), e);
                response = Responses.error(500, "wd's log has the cause", path);
            }
            byte[] body = response.body().getBytes(UTF_8);
            boolean hasBody = body.length > 0 && !exchange.getRequestMethod().equals("HEAD");
            response.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("Content-Type", response.contentType());
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.sendResponseHeaders(response.status(), hasBody ? body.length : -1);
            if (hasBody) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Response answer(HttpExchange exchange, String path) throws Exception {
        String name =
                path.startsWith(FederationsApi.PATH + "/") ? path.substring(FederationsApi.PATH.length() + 1) : null;
        String method = exchange.getRequestMethod();
        if (method.equals("POST") && path.equals(FederationsApi.PATH)) {
            return asAdmin(exchange, path, () -> {
                byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY + 1);
                return body.length > MAX_BODY
                        ? Responses.error(413, "the body is larger than 1MB", path)
                        : federations.add(body);
            });
        } else if (method.equals("DELETE") && name != null) {
            return asAdmin(exchange, path, () -> federations.remove(name));
        } else if (!method.equals("GET") && !method.equals("HEAD")) {
            return Responses.error(405, "Method Not Allowed", path);
        }
        return switch (path) {
            // Not the metastores' health: restarting wd, or taking it out of service, would mend none of them.
            case "/actuator/health", "/actuator/health/readiness" -> readiness.isReady() ? UP : NOT_READY;
            case "/actuator/health/liveness" -> UP;
            case "/actuator/info" ->
                Response.ok(Responses.JSON, "{\"build\":{\"name\":\"wd\",\"version\":\"" + Proxy.version() + "\"}}");
            case FederationsApi.PATH -> asAnyone(exchange, path, federations::list);
            default ->
                name != null
                        ? asAnyone(exchange, path, isAdmin -> federations.get(name, isAdmin))
                        : fromPlugin(exchange, path);
        };
    }

    /** Whoever sends a wrong token is told so, and not given less than it asked for. */
    private Response asAnyone(HttpExchange exchange, String path, Mapper<Boolean, Response> answer) throws Exception {
        return installer.adminToken().isPresent() && bearerOf(exchange).isPresent()
                ? asAdmin(exchange, path, () -> answer.apply(true))
                : answer.apply(false);
    }

    private static Optional<String> bearerOf(HttpExchange exchange) {
        String[] header = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "")
                .strip()
                .split(" +", 2);
        return header.length == 2 && header[0].equalsIgnoreCase("Bearer") ? Optional.of(header[1]) : Optional.empty();
    }

    private Response fromPlugin(HttpExchange exchange, String path) throws TException {
        return generations.with(generation -> {
            RegisteredRoute served = generation.route(path).orElse(null);
            if (served == null) {
                return Responses.error(404, "Not Found", path);
            }
            try {
                Callable<Response> answer = () -> served.answer(requestOf(exchange));
                return served.access() == Route.Access.ADMIN ? asAdmin(exchange, path, answer) : answer.call();
            } catch (Exception e) {
                throw new ProxyException("plugin '" + served.owner().name() + "' failed", e);
            }
        });
    }

    private static Route.Request requestOf(HttpExchange exchange) {
        Map<String, List<String>> query = new HashMap<>();
        for (String pair : Splitter.on('&')
                .omitEmptyStrings()
                .split(Objects.toString(exchange.getRequestURI().getRawQuery(), ""))) {
            String[] parts = pair.split("=", 2);
            query.computeIfAbsent(URLDecoder.decode(parts[0], UTF_8), key -> new ArrayList<>())
                    .add(parts.length > 1 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
        return new Route.Request(query, headers);
    }

    private Response asAdmin(HttpExchange exchange, String path, Callable<Response> answer) throws Exception {
        Optional<Secret> token = installer.adminToken();
        if (token.isEmpty()) {
            return Responses.error(403, "this needs an admin-token in the server file, and none is configured", path);
        }
        if (bearerOf(exchange).filter(token.get()::matches).isEmpty()) {
            LOG.warn(
                    "Refused a request for {} from {}: no valid admin token",
                    Names.quoted(path),
                    exchange.getRemoteAddress());
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            return Responses.error(401, "send the admin-token as 'Authorization: Bearer TOKEN'", path);
        }
        return answer.call();
    }

    synchronized void stop() {
        servers.forEach(server -> server.stop(0));
        servers.clear();
    }
}
