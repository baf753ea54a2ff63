package dev.wdproxy.plugin.audit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.FrontDoor;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Target;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that is recorded of a call. Of its arguments that is only the names, so there is no secret to mask. */
record Entry(
        Instant time,
        Optional<String> user,
        Optional<Caller.Proof> proof,
        Optional<InetAddress> address,
        FrontDoor frontDoor,
        Optional<String> operation,
        List<String> metastores,
        Outcome outcome,
        Optional<String> error,
        Duration duration,
        Optional<String> databasePattern,
        List<Target> objects) {
    /** Hive's own limit on a table's name. */
    private static final int MAX_TEXT = 256;

    /** No object is begun past this length. One takes under 5 KB, escapes included, so a line stays under 16 KB. */
    private static final int FULL = 11_000;

    /** In ASCII, no reader finds a line break in a name, whichever characters it takes for one. */
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private static final DateTimeFormatter MILLISECONDS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    String toJson() {
        StringWriter line = new StringWriter(320);
        try (JsonGenerator json = JSON.createGenerator(line)) {
            json.writeStartObject();
            json.writeStringField("time", MILLISECONDS.format(time));
            writeText(json, "user", user.orElse(null));
            if (proof.isPresent()) {
                writeText(json, "proof", proof.get().method());
                if (proof.get().proxyUser().isPresent()) {
                    writeText(json, "proxy_user", proof.get().proxyUser().get());
                }
            }
            writeText(json, "address", address.map(InetAddress::getHostAddress).orElse(null));
            writeText(json, "front_door", frontDoor.toString());
            writeText(json, "operation", operation.orElse(null));
            writeText(json, "outcome", outcome.name().toLowerCase(Locale.ROOT));
            if (error.isPresent()) {
                writeText(json, "error", error.get());
            }
            json.writeNumberField("duration_ms", BigDecimal.valueOf(duration.toNanos() / 1000, 3));
            json.writeFieldName("metastores");
            json.writeArray(metastores.toArray(String[]::new), 0, metastores.size());
            if (databasePattern.isPresent()) {
                writeText(json, "database_pattern", databasePattern.get());
            }
            writeObjects(json, line.getBuffer());
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString();
    }

    /** What is written comes first, so that no number of reads pushes it off the line. */
    private void writeObjects(JsonGenerator json, CharSequence flushed) throws IOException {
        int omitted = objects.size();
        json.writeArrayFieldStart("objects");
        for (Target object : objects.stream()
                .sorted(Comparator.comparing(target -> !target.isWritten()))
                .toList()) {
            if (flushed.length() + json.getOutputBuffered() > FULL) {
                break;
            }
            json.writeStartObject();
            writeText(json, "catalog", object.catalog());
            writeText(json, "database", object.database());
            if (object.table() != null) {
                writeText(json, "table", object.table());
            }
            json.writeStringField("access", object.isWritten() ? "write" : "read");
            json.writeEndObject();
            omitted--;
        }
        json.writeEndArray();
        if (omitted > 0) {
            json.writeNumberField("objects_omitted", omitted);
        }
    }

    private static void writeText(JsonGenerator json, String field, @Nullable String text) throws IOException {
        if (text == null || text.length() <= MAX_TEXT) {
            json.writeStringField(field, text);
        } else {
            // Strict readers refuse half a surrogate pair.
            int end = Character.isHighSurrogate(text.charAt(MAX_TEXT - 1)) ? MAX_TEXT - 1 : MAX_TEXT;
            json.writeStringField(field, text.substring(0, end) + "...");
        }
    }
}
