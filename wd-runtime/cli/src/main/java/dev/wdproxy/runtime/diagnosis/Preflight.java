package dev.wdproxy.runtime.diagnosis;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.PortClashes;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.spi.naming.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.AbstractConfiguration;
import org.apache.logging.log4j.core.config.ConfigurationFactory;
import org.apache.logging.log4j.core.config.ConfigurationSource;

/** Finds what would go wrong on this machine and for this user, without binding, creating or writing anything. */
public final class Preflight {
    private Preflight() {}

    /** Adds what it finds to the chain's mistakes. */
    public static void run(IdleChain chain, boolean keepsStateInAFile, Path home) {
        Section root = chain.generation().serverSection();
        ServerSettings server = root.read(ServerSettings.class);
        AdminSettings admin = AdminSettings.read(root);
        checkAddresses(server, admin, root);
        admin.logging()
                .file()
                .or(() -> Optional.of(home.resolve("conf/log4j2.xml")).filter(Files::isReadable))
                .ifPresent(file -> checkLogging(file, root));
        boolean keepsChanges =
                admin.adminToken().isPresent() && admin.yamlStorage().overwriteConfigOnShutdown();
        if ((chain.usesState() || keepsChanges) && keepsStateInAFile) {
            checkCreatable(server.stateDir().orElseGet(() -> home.resolve("state")), root);
        }
        server.spill()
                .dir()
                .filter(dir -> !isWritableFolder(dir))
                .ifPresent(dir -> root.reject("spill.dir", dir + " is not a writable folder"));
        chain.runCheckHooks();
    }

    private static void checkAddresses(ServerSettings server, AdminSettings admin, Section root) {
        InetSocketAddress thrift = server.port().on(server.bindAddress());
        checkLocal(thrift, "bind-address", root);
        for (InetSocketAddress http : admin.httpAddresses()) {
            boolean isMain = http.getHostString()
                    .equals(admin.server().address().orElse("").strip());
            checkLocal(http, isMain ? "server.address" : "management.server.address", root);
            if (PortClashes.clash(thrift, http)) {
                root.reject("port", thrift.getPort() + " is an HTTP port too");
            }
        }
    }

    private static void checkLocal(InetSocketAddress address, String key, Section root) {
        String host = Names.quoted(address.getHostString());
        InetAddress ip = address.getAddress();
        try {
            if (ip == null) {
                root.reject(key, host + " is no address, and no name that resolves");
            } else if (!ip.isAnyLocalAddress()
                    && !ip.isLoopbackAddress()
                    && NetworkInterface.getByInetAddress(ip) == null) {
                root.reject(key, host + " is not an address of this machine");
            }
        } catch (SocketException e) {
            root.reject(key, "this machine's addresses cannot be listed: " + e.getMessage());
        }
    }

    /** Only parses: to initialize it would open the live wd's log files. */
    private static void checkLogging(Path file, Section root) {
        try {
            ConfigurationSource source =
                    new ConfigurationSource(new ByteArrayInputStream(Files.readAllBytes(file)), file.toFile());
            if (ConfigurationFactory.getInstance().getConfiguration(LoggerContext.getContext(false), source)
                    instanceof AbstractConfiguration parsed) {
                parsed.getPluginManager().collectPlugins(parsed.getPluginPackages());
                parsed.setup();
                if (parsed.getRootNode().hasChildren()) {
                    return;
                }
            }
            root.reject("logging.config", file + " is not a Log4j 2 configuration");
        } catch (IOException | RuntimeException e) {
            root.reject("logging.config", file + ": " + e.getMessage());
        }
    }

    private static void checkCreatable(Path stateDir, Section root) {
        Path existing = stateDir.toAbsolutePath();
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!isWritableFolder(existing)) {
            root.reject("state-dir", stateDir + " is not writable: " + existing + " is not a writable folder");
        }
    }

    private static boolean isWritableFolder(Path path) {
        return Files.isDirectory(path) && Files.isWritable(path) && Files.isExecutable(path);
    }
}
