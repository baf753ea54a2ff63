package dev.wdproxy.runtime.generation;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.spi.http.Route;
import java.util.ArrayList;
import java.util.List;

/** A route on the HTTP port, and whose it is. */
public record RegisteredRoute(Link.Owner owner, Route.Access access, Route route) {
    public Route.Response answer(Route.Request request) throws Exception {
        List<Route.Response> response = new ArrayList<>(1);
        new Registry.Hook(owner, () -> response.add(requireNonNull(route.get(request)))).run();
        return response.get(0);
    }
}
