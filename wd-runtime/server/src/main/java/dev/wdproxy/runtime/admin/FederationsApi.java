package dev.wdproxy.runtime.admin;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.reload.Reloader;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.Route.Response;
import dev.wdproxy.spi.metrics.RuntimeStatus.Availability;
import dev.wdproxy.spi.naming.Names;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code /api/admin/federations}: lists, adds and removes metastores. The caller checks the admin token. */
public final class FederationsApi {
    public static final String PATH = "/api/admin/federations";

    private static final Logger LOG = LoggerFactory.getLogger(FederationsApi.class);

    private final Generations generations;
    private final Reloader reloader;
    private final StatusPoller poller;

    @Inject
    FederationsApi(Generations generations, Reloader reloader, StatusPoller poller) {
        this.generations = generations;
        this.reloader = reloader;
        this.poller = poller;
    }

    public Response list(boolean isAdmin) throws TException {
        return Responses.json(200, JsonNodeFactory.instance.arrayNode().addAll(describeAll(isAdmin)));
    }

    public Response get(String name, boolean isAdmin) throws TException {
        return describeAll(isAdmin).stream()
                .filter(entry -> entry.path("name").asText().equals(name))
                .findFirst()
                .map(entry -> Responses.json(200, entry))
                .orElseGet(() -> noSuchMetastore(name));
    }

    private List<ObjectNode> describeAll(boolean isAdmin) throws TException {
        return generations.with(generation -> {
            Map<String, Availability> status = poller.pollIfStale(generation);
            return generation.metastores().stream()
                    .map(metastore -> FederationJson.of(
                            metastore,
                            generation,
                            status.getOrDefault(metastore.name(), Availability.UNKNOWN),
                            isAdmin))
                    .toList();
        });
    }

    public Response add(byte[] body) throws IOException {
        JsonNode parsed;
        try {
            parsed = new ObjectMapper()
                    .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(body);
        } catch (JsonProcessingException e) {
            return invalid(List.of("the body is not JSON: see line "
                    + (e.getLocation() == null ? 1 : e.getLocation().getLineNr())));
        }
        if (!(parsed instanceof ObjectNode entry)
                || !entry.hasNonNull("federationType")
                || !entry.path("name").isTextual()) {
            return invalid(List.of("expected an object with a name and a federationType of PRIMARY or FEDERATED"));
        }
        if (entry.has(FederationJson.WITHHELD)) {
            return invalid(List.of("this was read without the admin token, and lacks keys that may restrict"));
        }
        // Drops the read-only fields, so that an entry from GET can be posted back.
        String json = entry.remove(List.of("status", "connectionType")).toString();
        if (json.contains("\"" + Secret.MASK + "\"")) {
            return invalid(List.of("a value is " + Secret.MASK + ", which is how a secret is shown, not the secret"));
        }
        return apply(
                "Added",
                FederationChanges.nameOf(json),
                (changes, inFile) -> new FederationChanges(
                        Stream.concat(changes.added().stream(), Stream.of(json)).toList(), changes.removed()));
    }

    public Response remove(String name) throws TException {
        if (generations.with(generation ->
                generation.metastores().stream().noneMatch(entry -> entry.name().equals(name)))) {
            return noSuchMetastore(name);
        }
        return apply(
                "Removed",
                name,
                (changes, inFile) -> new FederationChanges(
                        changes.added().stream()
                                .filter(json -> !FederationChanges.nameOf(json).equals(name))
                                .toList(),
                        Stream.concat(
                                        changes.removed().stream(),
                                        Stream.of(name).filter(inFile::contains))
                                .collect(Collectors.toSet())));
    }

    private Response apply(
            String verb, String name, BiFunction<FederationChanges, Set<String>, FederationChanges> edit) {
        try {
            reloader.change(edit);
        } catch (ConfigurationException e) {
            return invalid(e.problems());
        } catch (UncheckedIOException e) {
            LOG.error("For metastore {}, {}: {}", Names.quoted(name), e.getMessage(), String.valueOf(e.getCause()));
            return Responses.error(503, String.valueOf(e.getMessage()), PATH);
        }
        LOG.info("{} metastore {} through the admin API", verb, Names.quoted(name));
        poller.pollSoon();
        return Response.ok(Responses.JSON, "");
    }

    private static Response invalid(List<String> errors) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        errors.forEach(body.putArray("errors")::add);
        return Responses.json(400, body.put("errorMessage", "Validation failed: " + errors.size() + " error(s)"));
    }

    private static Response noSuchMetastore(String name) {
        return Responses.error(404, "no metastore is named " + Names.quoted(name), PATH + "/" + name);
    }
}
