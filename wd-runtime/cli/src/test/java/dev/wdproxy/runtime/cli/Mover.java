package dev.wdproxy.runtime.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.command.Argument;
import dev.wdproxy.spi.command.Command;
import dev.wdproxy.spi.command.Invocation;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.http.Request;
import dev.wdproxy.spi.http.Response;
import dev.wdproxy.spi.http.WebPort;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A plugin with a command and the handler behind it. It uses only the SPI, so that a folder can load it. */
public class Mover implements Plugin {
    /** In the server: lets the handler go on after its first line. */
    final Semaphore proceed = new Semaphore(0);

    /** In the server: counts the requests that arrive. */
    final Semaphore requests = new Semaphore(0);

    public record Order(String table, String to, boolean dryRun) {}

    @Override
    public List<Command> commands() {
        return List.of(new Command(
                "move",
                "Moves 100% of a ${table}.",
                List.of(
                        Argument.parameter("TABLE", "The table."),
                        Argument.optionalParameter("NOTE", "Any text."),
                        Argument.option("--to", "METASTORE", "Where to."),
                        Argument.flag("--dry-run", "Only checks.")),
                Mover::move));
    }

    private static int move(Invocation invocation) throws IOException, InterruptedException {
        invocation.value("NOTE").ifPresent(invocation.err()::println);
        Order order = new Order(
                invocation.value("TABLE").orElseThrow(),
                invocation.value("--to").orElse("main"),
                invocation.has("--dry-run"));
        invocation.server().send("POST", "/moves", order).lines(invocation.out()::println);
        return order.dryRun() ? 7 : 0;
    }

    @Override
    public void configure(PluginContext context) {
        context.config("keystore", Path.class)
                .map(Mover::tls)
                .ifPresent(tls -> context.secure(WebPort.MAIN, tls::createSSLEngine));
        context.httpPort().handle("/moves", Access.ADMIN, this::handle);
        // Tells a test if the command's own copy of the plugin is started.
        context.onStart(() -> System.setProperty(
                "mover.started.by", String.valueOf(getClass().getClassLoader().getName())));
    }

    private void handle(Request request, Response response) throws IOException {
        requests.release();
        Order order = request.json(Order.class);
        if (order.table().equals("taken")) {
            throw new HttpException(409, "that name is taken\u001b[2J");
        } else if (order.table().equals("elsewhere")) {
            response.status(307).header("Location", "/moves").text("");
            return;
        }
        OutputStream out = response.stream("text/plain");
        out.write((order + "\n").getBytes(UTF_8));
        out.flush();
        if (order.table().equals("slow")) {
            proceed.acquireUninterruptibly();
        } else if (order.table().equals("broken")) {
            throw new IOException("broken on purpose");
        }
        out.write("done\n".getBytes(UTF_8));
    }

    private static SSLContext tls(Path file) {
        try {
            char[] password = "store-s3cret".toCharArray();
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(KeyStore.getInstance(file.toFile(), password), password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Has the same command as {@link Mover}, one that wd has, one of its own, and then a mistaken one. */
    public static final class Rival implements Plugin {
        @Override
        public void configure(PluginContext context) {}

        @Override
        public List<Command> commands() {
            return List.of(
                    new Command("move", "Also moves.", List.of(), invocation -> 0),
                    new Command("check", "Also checks.", List.of(), invocation -> 0),
                    new Command("greet", "Greets.", List.of(), invocation -> 9),
                    new Command("link", "Links.", List.of(Argument.flag("--url", "Is taken.")), invocation -> 0));
        }
    }
}
