package dev.wdproxy.distribution.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;

/**
 * wd from the archive, with all its plugins, putting a prefix on the database's name.
 *
 * @param archivesClasses whether {@code wd archive-classes} runs before the launch
 */
record PackagedWd(String javaOptions, boolean archivesClasses) implements Target {
    static final String NAME = "wd";

    /** As for Waggle Dance, clients connect when the Thrift port is open. HTTP follows. */
    private static final Pattern THRIFT_OPEN = Pattern.compile("Opened the Thrift port (\\d+)\\D");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Target withFasterStart() {
        return new PackagedWd(javaOptions, true);
    }

    @Override
    public Endpoint start(Setup setup, Path folder) throws IOException, InterruptedException {
        WdConfig config = WdConfig.write(folder, Setup.SERVER_YAML, setup.federationYaml());
        Installation installation = Installation.unpack(folder);
        for (int i = 0; i < setup.passThroughPlugins(); i++) {
            installPassThrough(installation.home().resolve("plugins/pass-through-" + i));
        }
        if (archivesClasses) {
            installation.archiveClasses(folder.resolve("archive-classes.log"));
        }
        ProcessBuilder command = installation.wd("serve", config);
        command.environment().put("JAVA_OPTS", String.join(" ", setup.heapOptions()) + " " + javaOptions);
        long launched = System.nanoTime();
        Child wd = Child.start(NAME, command, folder.resolve("log"));
        int port = Integer.parseInt(wd.awaitStart(THRIFT_OPEN).group(1));
        return new Endpoint(NAME, port, Setup.database(1), Optional.of(wd), launched);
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
