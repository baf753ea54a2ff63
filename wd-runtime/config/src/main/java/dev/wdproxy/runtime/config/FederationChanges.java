package dev.wdproxy.runtime.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the admin API has done to the federation file's list.
 *
 * @param added entries, each as JSON with a {@code federationType}
 * @param removed the names of entries in the file
 */
public record FederationChanges(List<String> added, Set<String> removed) {
    /** Where the state store keeps them. No plugin's name has a dot. */
    public static final String NAMESPACE = "wd.admin";

    public static final String KEY = "federations";
    public static final FederationChanges NONE = new FederationChanges(List.of(), Set.of());

    public FederationChanges {
        added = List.copyOf(added);
        removed = Set.copyOf(removed);
    }

    /** Reads the stored form: {@code {"added": [entry, ...], "removed": [name, ...]}}. */
    public static FederationChanges fromJson(String text) {
        JsonNode stored = parse(text);
        return new FederationChanges(
                stored.path("added").valueStream().map(JsonNode::toString).toList(),
                stored.path("removed").valueStream().map(JsonNode::asText).collect(Collectors.toSet()));
    }

    public String toJson() {
        ObjectNode stored = Json.MAPPER.createObjectNode();
        stored.putArray("added")
                .addAll(added.stream().map(FederationChanges::parse).toList());
        new TreeSet<>(removed).forEach(stored.putArray("removed")::add);
        return stored.toString();
    }

    /** Leaves out the changes that the files contain, so that later edits of those entries take effect. */
    public FederationChanges pending(Set<String> inFiles) {
        return new FederationChanges(
                added.stream()
                        .filter(entry -> !inFiles.contains(nameOf(entry)) || removed.contains(nameOf(entry)))
                        .toList(),
                removed.stream().filter(inFiles::contains).collect(Collectors.toSet()));
    }

    /** The name in an added entry. */
    public static String nameOf(String entry) {
        return parse(entry).path("name").asText().strip();
    }

    private static JsonNode parse(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new ConfigurationException("the state store's " + NAMESPACE + " is damaged");
        }
    }

    /** Loaded only if there is an entry: Jackson is a good part of a start. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }
}
