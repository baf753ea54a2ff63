package dev.wdproxy.runtime.http;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Handler;

/**
 * The code that answers a request: a plugin's handler or route, or the admin API.
 *
 * @param owner whose code it is, in words for the log
 * @param servesWhileDraining true for the admin API and for routes, such as metrics, which operators watch during a stop
 */
record Endpoint(
        String owner, ClassLoader loader, String prefix, Access access, Handler handler, boolean servesWhileDraining) {
    Endpoint(Link.Owner plugin, String prefix, Access access, Handler handler, boolean servesWhileDraining) {
        this("plugin '" + plugin.name() + "'", plugin.loader(), prefix, access, handler, servesWhileDraining);
    }
}
