package dev.wdproxy.plugin.status;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.command.Command;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.http.Route;
import java.time.Duration;
import java.util.List;

/** Serves a page at {@code /} with the metastores, the chain, recent traffic and the last reload. */
public final class StatusPage implements Plugin {
    /** The keys in the server file. */
    public record ServerKeys(Keys statusPage) {}

    /** The keys under {@code status-page}. */
    public record Keys(@Default("5s") Duration sampleInterval) {
        public Keys {
            if (sampleInterval.compareTo(Duration.ofMillis(100)) < 0
                    || sampleInterval.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException("sample-interval must be from 100ms to 1h");
            }
        }
    }

    @Override
    public List<Command> commands() {
        return List.of(StatusCommand.COMMAND);
    }

    @Override
    public void configure(PluginContext context) {
        Duration interval =
                context.settings().read(ServerKeys.class).statusPage().sampleInterval();
        History history = context.retained("history", History.class, History::new);
        context.intercept(Stage.OBSERVE, history.traffic());

        Runnable sample = () -> history.sampleIfDue(System.nanoTime(), interval);
        context.every(interval, sample);
        // Each reload starts the pause anew, so a run of them would otherwise leave no samples.
        context.onStart(sample);

        StatusCommand.serve(context);
        context.serve("/", Route.Access.PUBLIC, request -> {
            Route.Response page = new Page(context.status(), context.metastores(), history).response();
            // Afterwards, or the page would show the poll's own connections as busy.
            context.status().pollSoon();
            return page;
        });
    }
}
