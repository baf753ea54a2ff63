package dev.wdproxy.runtime.generation;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.spi.http.Route;

/** A route on the HTTP port, and the plugin that registered it. */
public record RegisteredRoute(Link.Owner owner, Route.Access access, Route route) {}
