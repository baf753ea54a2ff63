package dev.wdproxy.spi.service;

import dev.wdproxy.spi.PluginContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * A service's access to wd. The runtime implements it. Keep it for the life of the service, and use it from any thread.
 *
 * @param <C> the type of the service's configuration
 */
public interface ServiceContext<C> {
    /**
     * The value that the plugin passed to {@link PluginContext#service} for the chain that is installed now. It never
     * comes from a reload that was refused. Read it for each request, so that an edit that revokes access applies at
     * once.
     */
    C config();

    /**
     * The plugin's context in the chain that is installed now, for a client of the chain, the state store or a counter.
     * Nothing can be registered through it. Ask for it each time: a context that you keep holds its chain in memory.
     */
    PluginContext plugin();

    /** The address to listen on for a port: that of the {@code bind-address} with which wd started. */
    InetSocketAddress listenAddress(int port);

    /**
     * The service's own folder, {@code services/PLUGIN} in the {@code state-dir}. It is created on the first call, and
     * only wd's user can enter it. wd never deletes it, and does not share it between replicas.
     */
    Path dataFolder() throws IOException;
}
