package dev.wdproxy.runtime.reload;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.FederationChanges;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The admin API's changes as the state store has them: {@code {"added": [entry, ...], "removed": [name, ...]}}. */
final class StoredChanges {
    /** No plugin's name has a dot. */
    static final String NAMESPACE = "wd.admin";

    static final String KEY = "federations";

    private static final ObjectMapper JSON = new ObjectMapper();

    private StoredChanges() {}

    static FederationChanges read(String text) {
        JsonNode stored = parse(text);
        return new FederationChanges(
                stored.path("added").valueStream().map(JsonNode::toString).toList(),
                stored.path("removed").valueStream().map(JsonNode::asText).collect(Collectors.toSet()));
    }

    static String write(FederationChanges changes) {
        ObjectNode stored = JSON.createObjectNode();
        stored.putArray("added")
                .addAll(changes.added().stream().map(StoredChanges::parse).toList());
        new TreeSet<>(changes.removed()).forEach(stored.putArray("removed")::add);
        return stored.toString();
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new ConfigurationException("the state store's " + NAMESPACE + " is damaged");
        }
    }
}
