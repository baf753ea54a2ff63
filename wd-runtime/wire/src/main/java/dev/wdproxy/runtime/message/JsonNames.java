package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.Transcoder;
import dev.wdproxy.runtime.wire.Transports;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TJSONProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Finds names in notification messages and in structs written as Thrift JSON. Other text is left unchanged. */
final class JsonNames {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String GZIP_IN_BASE64 = "H4sI";

    /** The heap for one JSON token: a node in the tree and in its copy, with their map entries. */
    private static final int TOKEN_SIZE = 160;

    private static final int CHUNK = 4096;

    /** How many copies of a text are in memory while it is parsed and rewritten. */
    static final long COPIES = 6;

    private static final List<String> DATABASE_KEYS = List.of("db", "dbName", "dbname", "database");
    private static final List<String> TABLE_KEYS = List.of("table", "tableName");
    private static final Map<String, String> STRUCT_KEYS = Map.ofEntries(
            entry("dbJson", "Database"),
            entry("dbObjBeforeJson", "Database"),
            entry("dbObjAfterJson", "Database"),
            entry("tableObjJson", "Table"),
            entry("tableObjBeforeJson", "Table"),
            entry("tableObjAfterJson", "Table"),
            entry("tableObjs", "Table"),
            entry("partitionObjJson", "Partition"),
            entry("partitionObjBeforeJson", "Partition"),
            entry("partitionObjAfterJson", "Partition"),
            entry("partitionListJson", "Partition"),
            entry("partitionObjs", "Partition"),
            entry("ptnObjJson", "Partition"),
            entry("functionObjJson", "Function"),
            entry("colStatsJson", "ColumnStatistics"),
            entry("indexObjJson", "Index"),
            entry("beforeIndexObjJson", "Index"),
            entry("afterIndexObjJson", "Index"),
            entry("primaryKeyListJson", "SQLPrimaryKey"),
            entry("foreignKeyListJson", "SQLForeignKey"),
            entry("uniqueConstraintListJson", "SQLUniqueConstraint"),
            entry("notNullConstraintListJson", "SQLNotNullConstraint"),
            entry("defaultConstraintListJson", "SQLDefaultConstraint"),
            entry("checkConstraintListJson", "SQLCheckConstraint"));

    private JsonNames() {}

    static String visitStruct(String json, String struct, NameVisitor visitor, Scratch scratch) throws TException {
        Output binary = scratch.newOutput(json.length());
        try {
            TProtocol reader = new TJSONProtocol(
                    Transports.reading(Bytes.of(json.getBytes(UTF_8)).open()));
            transcode(reader, Transports.binaryWriter(binary));
        } catch (TProtocolException | TTransportException | IllegalArgumentException notThriftJson) {
            return json;
        }
        Bytes before = binary.finish();
        Bytes after = NameWalker.walk(before, Shape.named(struct), visitor, scratch);
        if (after == before) {
            return json;
        }
        Output text = scratch.newOutput(json.length());
        transcode(Transports.binaryReader(after), new TJSONProtocol(Transports.writing(text)));
        return new String(text.finish().toArray(), UTF_8);
    }

    private static void transcode(TProtocol from, TProtocol to) throws TException {
        new Transcoder(from, to, () -> to.writeString(from.readString())).copyStruct();
    }

    static String visitEvent(String message, Field field, NameVisitor visitor, Scratch scratch) throws TException {
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            ObjectNode original = parse(message, counter);
            return original == null ? message : visitEvent(message, original, field, visitor, scratch);
        }
    }

    private static String visitEvent(
            String message, ObjectNode original, Field field, NameVisitor visitor, Scratch scratch) throws TException {
        ObjectNode event = original.deepCopy();
        visitor.enter(false);
        for (String key : DATABASE_KEYS) {
            rewrite(event, key, text -> visitor.name(Role.DATABASE, field, text));
        }
        for (String key : visitor.wantsTablesAndCatalogs() ? TABLE_KEYS : List.<String>of()) {
            rewrite(event, key, text -> visitor.name(Role.TABLE, field, text));
        }
        visitor.leave();
        // A commit event lists the databases that it wrote; its tables are in tableObjs.
        for (String key : List.of("databases", "dbsUpdated")) {
            rewrite(event, key, text -> {
                visitor.enter(false);
                String name = visitor.name(Role.DATABASE, field, text);
                visitor.leave();
                return name;
            });
        }
        for (Map.Entry<String, String> key : STRUCT_KEYS.entrySet()) {
            rewrite(event, key.getKey(), text -> visitStruct(text, key.getValue(), visitor, scratch));
        }
        if (event.equals(original)) {
            return message;
        }
        return message.startsWith(GZIP_IN_BASE64) ? compress(event.toString()) : event.toString();
    }

    /** Changes the string under a key, or each string in the array under that key. */
    private static void rewrite(ObjectNode event, String key, Mapper<String, String> change) throws TException {
        JsonNode value = event.path(key);
        if (value.isTextual()) {
            event.put(key, change.apply(value.textValue()));
        } else if (value instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                if (array.get(i).isTextual()) {
                    array.set(i, TextNode.valueOf(change.apply(array.get(i).textValue())));
                }
            }
        }
    }

    private static @Nullable ObjectNode parse(String message, MemoryCounter counter) throws ProxyException {
        try {
            byte[] json = message.startsWith(GZIP_IN_BASE64) ? inflate(message, counter) : message.getBytes(UTF_8);
            if (json.length > CHUNK) {
                countTree(json, counter);
            }
            return JSON.readTree(json) instanceof ObjectNode event ? event : null;
        } catch (IOException | IllegalArgumentException notJson) {
            return null;
        }
    }

    /** Decompresses a message. It can grow a thousandfold, so its memory is charged as it grows. */
    private static byte[] inflate(String message, MemoryCounter counter) throws IOException, ProxyException {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(message)))) {
            byte[] chunk = new byte[CHUNK];
            for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
                counter.add(COPIES * read);
                json.write(chunk, 0, read);
            }
        }
        return json.toByteArray();
    }

    /** Charges for the tree of the first JSON value, which is all that {@code readTree} parses. */
    private static void countTree(byte[] json, MemoryCounter counter) throws IOException, ProxyException {
        try (JsonParser tokens = JSON.createParser(json)) {
            while (tokens.nextToken() != null && !tokens.getParsingContext().inRoot()) {
                counter.add(TOKEN_SIZE);
            }
        }
    }

    private static String compress(String json) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(json.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(compressed.toByteArray());
    }
}
