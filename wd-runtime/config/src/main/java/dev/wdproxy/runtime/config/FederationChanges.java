package dev.wdproxy.runtime.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;

/**
 * What the admin API has done to the federation file's list.
 *
 * @param added entries, each as JSON with a {@code federationType}
 * @param removed the names of entries in the file
 */
public record FederationChanges(List<String> added, Set<String> removed) {
    public static final FederationChanges NONE = new FederationChanges(List.of(), Set.of());

    public FederationChanges {
        added = List.copyOf(added);
        removed = Set.copyOf(removed);
    }

    /** The name in an added entry. */
    public static String nameOf(String entry) {
        try {
            return Json.MAPPER.readTree(entry).path("name").asText().strip();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Loaded only if there is an entry: Jackson is a good part of a start. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }
}
