package dev.wdproxy.runtime.http;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;

/**
 * An HTTP port to open.
 *
 * @param key the section of the server file that has its {@code port}
 * @param isPlugins true for a plugin's own port, which serves none of wd's paths
 * @param engines empty for plain HTTP
 */
record PortSpec(String key, boolean isPlugins, InetSocketAddress address, Optional<Supplier<SSLEngine>> engines) {}
