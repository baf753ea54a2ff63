package dev.wdproxy.plugin.compat.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** An expression that Hive wrote, and a real metastore's answer to it. The README beside the files says how. */
record Recorded(String source, String table, String label, String answer, String base64) {
    static final List<Recorded> ALL = Stream.of(
                    "serializer-2.3.10", "serializer-3.1.3", "serializer-4.0.1", "cli-2.3.10", "cli-4.0.1")
            .flatMap(source ->
                    lines(source).map(line -> new Recorded(source, line.get(0), line.get(1), line.get(2), line.get(3))))
            .toList();

    static ByteBuffer bytes(String source, String label) {
        return ALL.stream()
                .filter(recorded -> recorded.source.equals(source) && recorded.label.equals(label))
                .findFirst()
                .orElseThrow()
                .bytes();
    }

    /** A table's keys, and then its partitions. */
    static List<List<String>> rows(String table) {
        return lines("tables")
                .filter(line -> line.get(0).equals(table))
                .map(line -> line.subList(1, line.size()))
                .toList();
    }

    /** A metastore with those tables, in the database {@code db}. */
    static FakeMetastore.Builder metastore(HiveVersion version) {
        return FakeMetastore.builder().version(version).database("db", database -> {
            for (String name : List.of("t", "u", "w")) {
                List<List<String>> rows = rows(name);
                database.table(name, table -> {
                    rows.get(0).forEach(key -> table.partitionKey(key.split(" ", 2)[0], key.split(" ", 2)[1]));
                    rows.stream().skip(1).forEach(values -> table.partition(values.toArray(String[]::new)));
                });
            }
        });
    }

    ByteBuffer bytes() {
        return ByteBuffer.wrap(Base64.getDecoder().decode(base64));
    }

    boolean isFromHive4() {
        return source.contains("-4.");
    }

    @Override
    public String toString() {
        return source + ": " + label;
    }

    private static Stream<List<String>> lines(String file) {
        try (InputStream in = requireNonNull(Recorded.class.getResourceAsStream(file + ".txt"))) {
            return new String(in.readAllBytes(), UTF_8).lines().map(line -> List.of(line.split("\\|", -1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
