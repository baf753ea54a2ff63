package dev.wdproxy.runtime.server;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.task.RepeatingTask;
import dev.wdproxy.runtime.task.Scheduler;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.AbstractConfiguration;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.ConfigurationFactory;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies {@code logging.config} and {@code logging.level}, and follows edits of the file. */
public final class LoggingSetup implements Part {
    /** A system property with the file to use without {@code logging.config}. Only {@code bin/wd serve} sets it. */
    public static final String DEFAULT_FILE = "wd.log4j-file";

    private static final Logger LOG = LoggerFactory.getLogger(LoggingSetup.class);
    private static final String JETTY = "org.eclipse.jetty";
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    private final AdminSettings.Logging settings;
    private final RepeatingTask watcher;
    private byte[] lastSeen = new byte[0];

    @Inject
    LoggingSetup(AdminSettings settings, Scheduler scheduler) {
        this.settings = settings.logging();
        watcher = scheduler.repeating("wd", this::followEdit);
    }

    @Override
    public void start() {
        // An unreadable file is reported later, with the configuration's other mistakes.
        Optional<Path> file = file().filter(Files::isReadable);
        if (file.isPresent()) {
            try {
                loadIfChanged(file.get());
            } catch (IOException e) {
                throw new ConfigurationException("logging.config: " + file.get() + ": " + e.getMessage());
            }
            watcher.start(POLL_INTERVAL, POLL_INTERVAL);
        }
        applyLevels();
    }

    private Optional<Path> file() {
        return settings.file()
                .or(() -> Optional.ofNullable(System.getProperty(DEFAULT_FILE)).map(Path::of));
    }

    private void followEdit() {
        Path file = file().orElseThrow();
        try {
            if (Files.exists(file) && loadIfChanged(file)) {
                applyLevels();
                LOG.info("Reloaded {}", file);
            }
        } catch (IOException e) {
            LOG.warn("Logging stays as it was: {}: {}", file, e.getMessage());
        }
    }

    /** Compares content, since a mounted file may be replaced without a new modification time. */
    private boolean loadIfChanged(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        if (content.length > 0 && Arrays.equals(content, lastSeen)) {
            return false;
        }
        lastSeen = content;
        LoggerContext context = LoggerContext.getContext(false);
        Configuration loaded = ConfigurationFactory.getInstance()
                .getConfiguration(context, new ConfigurationSource(new ByteArrayInputStream(content), file.toFile()));
        if (loaded != null) {
            loaded.initialize();
        }
        // Log4j takes a file that it cannot parse for an empty one.
        if (!(loaded instanceof AbstractConfiguration parsed)
                || !parsed.getRootNode().hasChildren()) {
            throw new IOException("it is not a Log4j 2 configuration");
        }
        // Log4j's own watch would reload without the levels.
        parsed.getWatchManager().unwatchFile(file.toFile());
        parsed.getWatchManager().setIntervalSeconds(0);
        context.reconfigure(parsed);
        return true;
    }

    private void applyLevels() {
        // Sorted, so that a logger's own level comes after its parent's.
        new TreeMap<>(settings.level())
                .forEach((name, level) ->
                        Configurator.setLevel(name.equalsIgnoreCase("root") ? "" : name, Level.valueOf(level.name())));
        // Jetty announces itself at INFO and quotes tokens at DEBUG, so it logs those only if its own logger says so.
        LoggerConfig jetty = LoggerContext.getContext(false).getConfiguration().getLoggerConfig(JETTY);
        if (!jetty.getName().equals(JETTY) && jetty.getLevel().isLessSpecificThan(Level.INFO)) {
            Configurator.setLevel(JETTY, Level.WARN);
        }
        // These warn of each bad Host header and quote it, so any client could fill the log.
        for (String name : List.of(JETTY + ".http.HttpParser", JETTY + ".util.HostPort")) {
            if (LogManager.getLogger(name).getLevel().equals(Level.WARN)) {
                Configurator.setLevel(name, Level.ERROR);
            }
        }
    }

    @Override
    public void close() {
        watcher.close();
    }
}
