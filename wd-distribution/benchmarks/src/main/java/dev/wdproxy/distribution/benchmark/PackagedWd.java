package dev.wdproxy.distribution.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** wd from the archive, with all its plugins, putting a prefix on the database's name. */
record PackagedWd(String javaOptions) implements Target {
    static final String NAME = "wd";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Endpoint start(Setup setup, Path folder) throws IOException, InterruptedException {
        WdConfig config = WdConfig.write(folder, Setup.SERVER_YAML, setup.federationYaml());
        Installation installation = Installation.unpack(folder);
        for (int i = 0; i < setup.passThroughPlugins(); i++) {
            installPassThrough(installation.home().resolve("plugins/pass-through-" + i));
        }
        long launched = System.nanoTime();
        RunningWd wd = installation.serve(config, String.join(" ", setup.heapOptions()), javaOptions);
        return new Endpoint(NAME, wd.port(), Setup.database(1), Optional.of(wd.process()), launched);
    }

    private static void installPassThrough(Path folder) throws IOException {
        String classFile = PassThrough.class.getName().replace('.', '/') + ".class";
        Path file = Files.createDirectories(folder).resolve("pass-through.jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
            jar.putNextEntry(new JarEntry(classFile));
            Resources.copy(Resources.getResource(classFile), jar);
            jar.putNextEntry(new JarEntry("META-INF/services/" + Plugin.class.getName()));
            jar.write(PassThrough.class.getName().getBytes(UTF_8));
        }
    }
}
