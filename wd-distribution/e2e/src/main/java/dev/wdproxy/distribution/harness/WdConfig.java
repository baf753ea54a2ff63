package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder with wd's two configuration files. wd runs in it, and keeps its state and its log there. */
public record WdConfig(Path folder) {
    /** Writes the files for a wd on a free port. */
    public static WdConfig write(Path folder, String serverYaml, String federationYaml) throws IOException {
        return write(folder, 0, serverYaml, federationYaml);
    }

    /** Writes the files, adding the server keys that keep wd on loopback and its state in the folder. */
    public static WdConfig write(Path folder, int port, String serverYaml, String federationYaml) throws IOException {
        WdConfig config = new WdConfig(Files.createDirectories(folder).toAbsolutePath());
        Files.writeString(config.server(), serverYaml + """

                port: %s
                bind-address: 127.0.0.1
                server.port: 0
                server.address: 127.0.0.1
                state-dir: state
                """.formatted(port));
        Files.writeString(config.federation(), federationYaml);
        return config;
    }

    public Path server() {
        return folder.resolve("wd-server.yml");
    }

    public Path federation() {
        return folder.resolve("wd-federation.yml");
    }
}
