package dev.wdproxy.testkit.fake.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TJSONProtocol;

/** Renders an event's message: JSON, which Hive 4 then compresses and encodes in Base64. */
final class EventMessages {
    private static final JsonFactory JSON = new JsonFactory();

    private EventMessages() {}

    static NotificationEvent render(EventLog.Entry entry, boolean compressed) throws TException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(
                compressed ? new GZIPOutputStream(Base64.getEncoder().wrap(bytes)) : bytes)) {
            write(json, entry.fields());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        NotificationEvent event = entry.header().deepCopy();
        event.setMessage(bytes.toString(UTF_8));
        event.setMessageFormat(compressed ? "gzip(json-2.0)" : "json-0.2");
        return event;
    }

    private static void write(JsonGenerator json, Object value) throws IOException, TException {
        if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                json.writeFieldName(field.getKey().toString());
                write(json, field.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object item : list) {
                write(json, item);
            }
            json.writeEndArray();
        } else if (value instanceof TBase<?, ?> struct) {
            json.writeString(new String(new TSerializer(new TJSONProtocol.Factory()).serialize(struct), UTF_8));
        } else {
            json.writeObject(value);
        }
    }
}
