package dev.wdproxy.support.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FolderTest {
    private static Folder at(String location) {
        return Folder.parse(location).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "file:///w/hr.db/, file:/w/hr.db",
        "FILE://localhost/w//hr.db, file:/w/hr.db",
        "file:////w/./play.db/../hr.db, file:/w/hr.db",
        "file:/../w/hr.db, file:/w/hr.db",
        "s3a://Lake/w/hr.db, s3://lake/w/hr.db",
        "s3n://key:secret@lake/w/hr.db, s3://lake/w/hr.db",
        "s3://lake, s3://lake/",
        "hdfs://NN.example.:8020/w, hdfs://nn.example/w",
        "hdfs://nn:9000/w, hdfs://nn:9000/w",
        "hdfs:///w, hdfs:/w",
        "wasbs://c@a.blob.example/w, abfs://c@a.dfs.example/w",
        "/w/a:b/%2E%2E/x%2Fy?z#1, /w/a:b/%2E%2E/x%2Fy?z#1"
    })
    void aFolderHasOneSpelling(String written, String normal) {
        assertThat(at(written)).hasToString(normal).isEqualTo(at(normal));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hr.db", "../hr.db", "file:hr.db", " /w"})
    void aRelativePathIsNoFolder(String location) {
        assertThat(Folder.parse(location)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "hdfs://nn/w/t, true, true",
        "/w/t, false, true",
        "hdfs:///w/t, false, true",
        "//nn/w/t, false, true",
        "webhdfs://nn:9870/w/t, false, true",
        "hdfs://other/w/t, false, false",
        "file:/w/t, false, false",
        "hdfs://nn/w2, false, false",
        "hdfs://nn/W/t, false, false"
    })
    void whatIsLeftOutMayBeAnything(String location, boolean surely, boolean maybe) {
        assertThat(at("hdfs://nn/w").contains(at(location))).isEqualTo(surely);
        assertThat(at("hdfs://nn/w").mayContain(at(location))).isEqualTo(maybe);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/w/t", "s3://lake/w//t", "s3://lake/w/x/../t", "s3://lake/w/.", "s3:/w", "file://host/w"})
    void wdTouchesNothingThatEnginesReadDifferently(String location) {
        assertThat(Folder.parse(location)).isPresent();
        assertThat(Folder.resolve(location)).isEmpty();
    }

    @Test
    void aLinkLeadsOutOfThePluginsLocations(@TempDir Path folder) throws IOException {
        Path open = Files.createDirectory(folder.resolve("open"));
        Files.createSymbolicLink(open.resolve("link"), Files.createDirectory(folder.resolve("shut")));
        List<String> locations = List.of("file:" + open, "s3://lake/w");

        assertThat(Folder.resolveWithin(locations, "file:" + open + "/new/t")).isPresent();
        assertThat(Folder.resolveWithin(locations, "s3a://lake/w/t/")).contains(at("s3://lake/w/t"));
        assertThat(Folder.resolveWithin(locations, "file:" + open + "/link/t")).isEmpty();
        assertThat(Folder.resolveWithin(locations, "file:" + open + "/../shut")).isEmpty();
        assertThat(Folder.resolveWithin(locations, "s3://lake/w2")).isEmpty();
    }
}
