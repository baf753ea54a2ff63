package dev.wdproxy.runtime.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.wdproxy.spi.http.Route.Response;
import java.time.Instant;

/** Builds the JSON responses of the admin API, and the JSON errors of every HTTP port. */
public final class Responses {
    public static final String JSON = "application/json";

    private Responses() {}

    static Response json(int status, JsonNode body) {
        return new Response(status, JSON, body.toString());
    }

    /** An error with the same fields as Waggle Dance's. */
    public static Response error(int status, String error, String path) {
        return json(
                status,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("timestamp", Instant.now().toString())
                        .put("status", status)
                        .put("error", error)
                        .put("path", path));
    }
}
