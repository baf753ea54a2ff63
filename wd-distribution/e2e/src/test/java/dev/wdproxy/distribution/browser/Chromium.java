package dev.wdproxy.distribution.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.testkit.Threads;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** One tab of a headless Chromium that can reach only loopback, driven through its DevTools protocol. */
final class Chromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Child process;
    private final Map<Integer, CompletableFuture<JsonNode>> replies = new ConcurrentHashMap<>();
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private WebSocket socket;
    private String session;

    Chromium(Path folder) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                executable().toString(),
                "--headless",
                "--hide-scrollbars",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-port=0",
                "--user-data-dir=" + folder.resolve("profile")));
        if (new UnixSystem().getUid() == 0) {
            // As root it does not start otherwise.
            command.add("--no-sandbox");
        }
        command.add("about:blank");
        process = Child.start("chromium", new ProcessBuilder(command), folder.resolve("chromium.log"));
    }

    private static Path executable() {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> List.of(Path.of(folder, "chromium"), Path.of(folder, "chromium-browser")).stream())
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("this test needs chromium on the PATH"));
    }

    void open(String url) throws Exception {
        String address = process.awaitLog(Pattern.compile("DevTools listening on (ws:\\S+)\\s"))
                .group(1);
        socket = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .newWebSocketBuilder()
                .buildAsync(URI.create(address), new Receiver())
                .get();
        JsonNode tab = send("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
        session = send("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .get("sessionId")
                .asText();
        for (String domain : List.of("Page", "Network", "Log", "Runtime")) {
            send(domain + ".enable", Map.of());
        }
        send("Page.navigate", Map.of("url", url));
        await("location.protocol == 'http:' && document.readyState == 'complete'");
    }

    JsonNode evaluate(String script) throws Exception {
        JsonNode result = send("Runtime.evaluate", Map.of("expression", script, "returnByValue", true));
        if (result.has("exceptionDetails")) {
            throw new IllegalStateException(script + ": " + result);
        }
        return result.at("/result/value");
    }

    void await(String condition) throws Exception {
        Threads.await(() -> evaluate(condition).asBoolean());
    }

    void emulate(int width, String colorScheme) throws Exception {
        send(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 600, "deviceScaleFactor", 1, "mobile", false));
        send(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    void screenshot(Path file) throws Exception {
        JsonNode image = send("Page.captureScreenshot", Map.of("captureBeyondViewport", true));
        Files.write(file, Base64.getDecoder().decode(image.get("data").asText()));
    }

    /** The value at a JSON pointer in the parameters of each event of one kind so far. */
    List<String> events(String method, String pointer) {
        return events.stream()
                .filter(event -> event.get("method").asText().equals(method))
                .map(event -> event.get("params").at(pointer).asText())
                .toList();
    }

    private JsonNode send(String method, Map<String, ?> parameters) throws Exception {
        int id = replies.size();
        replies.put(id, new CompletableFuture<>());
        var message = JSON.createObjectNode().put("id", id).put("method", method);
        message.set("params", JSON.valueToTree(parameters));
        if (session != null) {
            message.put("sessionId", session);
        }
        socket.sendText(message.toString(), true).get();
        JsonNode reply = replies.get(id).get(2, TimeUnit.MINUTES);
        if (reply.has("error")) {
            throw process.failure("refused " + method + ": " + reply.get("error"));
        }
        return reply.get("result");
    }

    /** Its helper processes go too, or they would write to a profile that is being deleted. */
    @Override
    public void close() {
        List<ProcessHandle> helpers = process.handle().descendants().toList();
        process.close();
        helpers.forEach(ProcessHandle::destroyForcibly);
    }

    private final class Receiver implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            text.append(part);
            if (last) {
                try {
                    JsonNode message = JSON.readTree(text.toString());
                    if (message.has("id")) {
                        replies.get(message.get("id").asInt()).complete(message);
                    } else {
                        events.add(message);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                text.setLength(0);
            }
            from.request(1);
            return null;
        }
    }
}
