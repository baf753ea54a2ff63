package dev.wdproxy.runtime.client;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.wdproxy.spi.command.CommandException.CONFIGURATION;
import static dev.wdproxy.spi.command.CommandException.FAILURE;
import static dev.wdproxy.spi.command.CommandException.UNREACHABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.spi.command.AdminClient;
import dev.wdproxy.spi.command.CommandException;
import dev.wdproxy.spi.config.Secret;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends a command's requests to the running wd, and turns each failure into a message for the operator. */
public final class HttpAdminClient implements AdminClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(2);
    private static final int MAX_ERROR_BYTES = 64 * 1024;
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private final String base;
    private final Secret token;
    private final HttpClient http;

    private HttpAdminClient(String base, Secret token, SSLContext tls) {
        this.base = base;
        this.token = token;
        // A proxy, or the target of a redirect, would get the token.
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(CONNECT_TIMEOUT)
                .sslContext(tls)
                .build();
    }

    /**
     * Makes a client of the wd that runs on the same files. It opens no connection yet.
     *
     * @param generation configured from those files, and not started
     * @param url overrides the address in the files
     */
    public static AdminClient of(Generation generation, Optional<URI> url) throws CommandException {
        AdminSettings settings = generation.serverSection().read(AdminSettings.class);
        Secret token = settings.adminToken()
                .orElseThrow(() -> new CommandException(
                        CONFIGURATION,
                        "this command asks the running wd, and so needs admin-token in the server file"));
        if (!token.reveal().matches("[ -~]+")) {
            // The JDK's own complaint would quote it.
            throw new CommandException(CONFIGURATION, "admin-token must be printable ASCII to be sent in a header");
        }
        try {
            URI address = url.isPresent() ? url.get() : ServerAddress.inFiles(settings, generation);
            List<SSLEngine> servers = settings.httpPorts().keySet().stream()
                    .filter(port -> address.getScheme().equals("https"))
                    .flatMap(port -> generation.https(port).stream())
                    .map(Supplier::get)
                    .toList();
            String contextPath = address.getRawPath().isEmpty()
                    ? settings.server().servlet().contextPath().replaceFirst("/+$", "")
                    : "";
            return new HttpAdminClient(address + contextPath, token, ServerTrust.context(servers));
        } catch (CommandException e) {
            throw e;
        } catch (IOException e) {
            throw new CommandException(FAILURE, describe(e));
        } catch (UncheckedIOException e) {
            throw new CommandException(
                    CONFIGURATION,
                    "wd's certificate is unknown: "
                            + requireNonNull(e.getCause()).getMessage());
        }
    }

    @Override
    public Answer send(String method, String path, @Nullable Object json) throws IOException, InterruptedException {
        checkArgument(path.startsWith("/"), "a path must start with a slash");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(ANSWER_TIMEOUT)
                .header("Authorization", "Bearer " + token.reveal());
        if (json == null) {
            request.method(method, HttpRequest.BodyPublishers.noBody());
        } else {
            request.header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(json)));
        }
        HttpResponse<InputStream> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException e) {
            throw noAnswer(e);
        }
        if (response.statusCode() / 100 != 2) {
            throw refusal(response.statusCode(), messageIn(response.body()));
        }
        return new Body(response.body());
    }

    private CommandException noAnswer(IOException failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return new CommandException(
                    CONFIGURATION,
                    "the certificate of " + base + " is not trusted, so nothing was sent. It is not the one in the"
                            + " files, and Java's truststore does not accept it for that host: " + describe(failure));
        } else if (failure instanceof ConnectException || failure instanceof HttpConnectTimeoutException) {
            return new CommandException(
                    UNREACHABLE, "cannot connect to wd at " + base + ". Start it, or name its address with --url");
        } else if (causes.stream().anyMatch(SSLException.class::isInstance)) {
            return new CommandException(
                    UNREACHABLE,
                    "TLS with " + base + " failed; that port may be plain, or require a client certificate: "
                            + describe(failure));
        }
        return new CommandException(
                UNREACHABLE,
                "wd at " + base + " gave no answer, and may have acted on the request: " + describe(failure)
                        + (base.startsWith("http:") ? ". If that port has TLS, use https" : ""));
    }

    private CommandException refusal(int status, String message) {
        String answer = "wd at " + base + " answered " + status + (message.isEmpty() ? "" : ": " + message);
        if (status == 401) {
            return new CommandException(
                    CONFIGURATION,
                    "wd at " + base + " does not accept the admin-token of these files; it may run on others");
        } else if (status / 100 == 3) {
            return new CommandException(FAILURE, answer + ". Commands follow no redirect; name wd itself with --url");
        } else if ((status == 404 || status == 405) && message.matches("|Not Found|Method Not Allowed")) {
            return new CommandException(FAILURE, answer + ". This command's plugin may be missing or disabled there");
        }
        return new CommandException(status >= 502 && status <= 504 ? UNREACHABLE : FAILURE, answer);
    }

    /** The message in one of wd's JSON errors. Anything else may be a whole page from a load balancer. */
    private static String messageIn(InputStream body) {
        try (body) {
            return JSON.readTree(body.readNBytes(MAX_ERROR_BYTES)).path("error").asText("");
        } catch (IOException e) {
            return "";
        }
    }

    private static String describe(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        return root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
    }

    private final class Body implements Answer {
        private final InputStream stream;

        Body(InputStream stream) {
            this.stream = stream;
        }

        @Override
        public String text() throws IOException {
            try (stream) {
                return new String(stream.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw cutShort();
            }
        }

        @Override
        public <T> T json(Class<T> type) throws IOException {
            try {
                return JSON.readValue(text(), type);
            } catch (JacksonException e) {
                throw new CommandException(
                        FAILURE, "the answer of " + base + " is not the expected JSON: " + e.getOriginalMessage());
            }
        }

        @Override
        public void lines(Consumer<String> each) throws IOException {
            try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
                for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                    each.accept(line);
                }
            } catch (IOException e) {
                throw cutShort();
            }
        }

        private CommandException cutShort() {
            return new CommandException(
                    UNREACHABLE,
                    "the answer of wd at " + base + " was cut short; its log says whether the work goes on");
        }
    }
}
