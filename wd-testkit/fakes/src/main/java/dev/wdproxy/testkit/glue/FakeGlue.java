package dev.wdproxy.testkit.glue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A Glue Data Catalog on loopback, which speaks Glue's JSON protocol and keeps to its limits. It checks no signature.
 * Safe on any thread.
 */
public final class FakeGlue implements AutoCloseable {
    /** The only catalog id that it accepts. */
    public static final String ACCOUNT = "012345678901";

    private static final ObjectMapper JSON = new ObjectMapper();

    private final GlueCatalog catalog = new GlueCatalog();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Map<String, Queue<Script>> scripts = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile boolean deniesMissing;

    public FakeGlue() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    /** The system properties that give the SDK static credentials and a region, and keep it from instance metadata. */
    public static Map<String, String> sdkProperties() {
        return Map.of(
                "aws.accessKeyId", "fake-key-id",
                "aws.secretAccessKey", "fake-secret-key",
                "aws.sessionToken", "fake-session-token",
                "aws.region", "eu-west-1",
                "aws.disableEc2Metadata", "true");
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** The value of {@code glue-config} that leads here. */
    public String config() {
        return "{glue-account-id: " + ACCOUNT + ", glue-endpoint: '" + url() + "'}";
    }

    /** Runs an action unrecorded. The JSON may have single quotes for double ones. */
    public JsonNode direct(String action, String json) throws IOException {
        return catalog.run(action, (ObjectNode) JSON.readTree(json.replace('\'', '"')));
    }

    /** The bodies of the requests for an action so far. */
    public List<JsonNode> received(String action) {
        return requests.stream()
                .filter(request -> request.action().equals(action))
                .map(Request::body)
                .toList();
    }

    /** Has the next requests for an action handled by these, one each. */
    public void next(String action, Script... steps) {
        scripts.computeIfAbsent(action, unused -> new ConcurrentLinkedQueue<>()).addAll(List.of(steps));
    }

    /** From now on a missing object is a denial, as under Lake Formation for a caller who may not create it. */
    public void denyMissingObjects() {
        deniesMissing = true;
    }

    /** Answers with an error, and does nothing. */
    public static Script error(int status, String code, String message) {
        return usual -> {
            throw new GlueError(status, code, message);
        };
    }

    /** Does what was asked, and hangs up. */
    public static Script loseAnswer() {
        return usual -> {
            JsonNode unused = usual.call();
            throw new IOException("the answer is lost");
        };
    }

    private void serve(HttpExchange exchange) throws IOException {
        String action = String.valueOf(exchange.getRequestHeaders().getFirst("X-Amz-Target"))
                .replace("AWSGlue.", "");
        ObjectNode body = (ObjectNode) JSON.readTree(exchange.getRequestBody());
        requests.add(new Request(action, body.deepCopy()));
        int status = 200;
        JsonNode answer;
        try {
            if (!body.path("CatalogId").asText().equals(ACCOUNT)) {
                throw new GlueError(400, "AccessDeniedException", "another account's catalog");
            }
            Queue<Script> steps = scripts.get(action);
            Script script = steps == null ? null : steps.poll();
            answer = script == null ? catalog.run(action, body) : script.answer(() -> catalog.run(action, body));
        } catch (GlueError e) {
            status = e.status;
            answer = JSON.createObjectNode()
                    .put(
                            "__type",
                            deniesMissing && e.code.equals("EntityNotFoundException")
                                    ? "AccessDeniedException"
                                    : e.code)
                    .put("Message", e.getMessage());
        } catch (Exception e) {
            // The server closes the connection of a handler that throws.
            throw new IOException(e);
        }
        byte[] bytes = JSON.writeValueAsBytes(answer);
        exchange.getResponseHeaders().set("Content-Type", "application/x-amz-json-1.1");
        // On a connection that is kept, each answer would wait for a delayed acknowledgement.
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    /** Handles one request. A throw hangs up. */
    @FunctionalInterface
    public interface Script {
        JsonNode answer(Callable<JsonNode> usual) throws Exception;
    }

    private record Request(String action, JsonNode body) {}
}
