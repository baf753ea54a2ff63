package dev.wdproxy.runtime.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.admin.FederationsApi;
import dev.wdproxy.runtime.admin.Responses;
import dev.wdproxy.runtime.config.UrlPaths;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.HttpHandlers;
import dev.wdproxy.runtime.generation.RegisteredRoute;
import dev.wdproxy.runtime.lifecycle.Readiness;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Handler;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.http.Request;
import dev.wdproxy.spi.http.Response;
import dev.wdproxy.spi.http.Route;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.thrift.TException;

/** Says what answers each path. Nothing here blocks. */
final class Endpoints {
    private static final long MAX_ADMIN_BODY = 1024 * 1024;
    private static final Route.Response UP = Route.Response.ok(Responses.JSON, "{\"status\":\"UP\"}");
    private static final Route.Response NOT_READY =
            new Route.Response(503, Responses.JSON, "{\"status\":\"OUT_OF_SERVICE\"}");

    private final FederationsApi federations;
    private final Readiness readiness;
    private final AccessCheck access;

    @Inject
    Endpoints(FederationsApi federations, Readiness readiness, AccessCheck access) {
        this.federations = federations;
        this.readiness = readiness;
        this.access = access;
    }

    /** The answer to a probe. It needs no worker thread and no generation, so no handler can delay it. */
    Optional<Route.Response> probe(HttpExchange exchange, String path) {
        if (exchange.port().isPlugins() || !isRead(exchange)) {
            return Optional.empty();
        }
        return switch (path) {
            // The metastores' health is left out, since restarting wd would not fix them.
            case "/actuator/health", "/actuator/health/readiness" -> Optional.of(readiness.isReady() ? UP : NOT_READY);
            case "/actuator/health/liveness" -> Optional.of(UP);
            case "/actuator/info" ->
                Optional.of(Route.Response.ok(
                        Responses.JSON, "{\"build\":{\"name\":\"wd\",\"version\":\"" + Proxy.version() + "\"}}"));
            default -> Optional.empty();
        };
    }

    /** Throws 404 or 405 if nothing answers the request. */
    Endpoint find(HttpExchange exchange, String path, Generation generation) throws HttpException {
        PortSpec port = exchange.port();
        Optional<Endpoint> found = generation
                .http()
                .find(port.isPlugins() ? port.key() : HttpHandlers.MAIN_PORT, path)
                .map(entry -> new Endpoint(entry.owner(), entry.prefix(), entry.access(), entry.handler(), false));
        if (found.isEmpty() && !port.isPlugins()) {
            found = UrlPaths.isUnder(path, FederationsApi.PATH) ? adminApi(exchange, path) : Optional.empty();
            if (found.isEmpty() && !isRead(exchange)) {
                throw new HttpException(405, "Method Not Allowed");
            }
            found = found.or(() -> generation.route(path).map(route -> forRoute(path, route)));
        }
        return found.orElseThrow(() -> new HttpException(404, "Not Found"));
    }

    private static boolean isRead(HttpExchange exchange) {
        return exchange.method().equals("GET") || exchange.method().equals("HEAD");
    }

    private Optional<Endpoint> adminApi(HttpExchange exchange, String path) {
        boolean isList = path.equals(FederationsApi.PATH);
        if (isRead(exchange)) {
            // A wrong token is refused, rather than answered with the public view.
            boolean isAdmin = access.claimsAdmin(exchange);
            return admin(
                    isAdmin ? Access.ADMIN : Access.PUBLIC,
                    request -> isList ? federations.list(isAdmin) : federations.get(name(request), isAdmin));
        } else if (isList && exchange.method().equals("POST")) {
            return admin(
                    Access.ADMIN,
                    request -> federations.add(request.body(MAX_ADMIN_BODY).readAllBytes()));
        } else if (!isList && exchange.method().equals("DELETE")) {
            return admin(Access.ADMIN, request -> federations.remove(name(request)));
        }
        return Optional.empty();
    }

    private static String name(Request request) {
        return String.join("/", request.segments());
    }

    private static Optional<Endpoint> admin(Access access, AdminCall call) {
        Handler handler = (request, response) -> send(call.answer(request), response);
        return Optional.of(new Endpoint(
                "the admin API", Endpoints.class.getClassLoader(), FederationsApi.PATH, access, handler, true));
    }

    private static Endpoint forRoute(String path, RegisteredRoute registered) {
        Handler handler = (request, response) -> {
            Map<String, String> headers = new HashMap<>();
            request.headers().forEach((name, values) -> headers.put(name, values.get(0)));
            send(registered.route().get(new Route.Request(new HashMap<>(request.query()), headers)), response);
        };
        Access access = registered.access() == Route.Access.PUBLIC ? Access.PUBLIC : Access.ADMIN;
        return new Endpoint(registered.owner(), path, access, handler, true);
    }

    private static void send(Route.Response answer, Response response) throws IOException {
        answer.headers().forEach(response::header);
        response.status(answer.status())
                .send(answer.contentType(), answer.body().getBytes(UTF_8));
    }

    private interface AdminCall {
        Route.Response answer(Request request) throws IOException, TException;
    }
}
