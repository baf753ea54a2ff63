package dev.wdproxy.plugin.audit;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.testkit.ProxyExtension;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads audit lines, each of which must be exactly one JSON value. */
final class Lines {
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    private Lines() {}

    static JsonNode parse(String line) {
        try {
            return JSON.readTree(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<JsonNode> in(Path file) throws IOException {
        return Files.readAllLines(file).stream().map(Lines::parse).toList();
    }

    static List<JsonNode> logged(ProxyExtension proxy, String level) {
        return proxy.log().stream()
                .filter(line -> line.startsWith(level + " {"))
                .map(line -> parse(line.substring(level.length())))
                .toList();
    }
}
