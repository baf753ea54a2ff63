package dev.wdproxy.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.state.StateStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFileTest {
    @TempDir
    Path folder;

    private StateStore open(String namespace) {
        return new StateFile(folder).namespace(namespace);
    }

    @Test
    void aChangeIsOnDiskWhenItReturnsAndOnlyInItsNamespace() throws Exception {
        assertThat(open("a").compareAndSet("k\n\"", null, "größe")).isTrue();

        assertThat(open("a").entries()).isEqualTo(Map.of("k\n\"", "größe"));
        assertThat(open("b").entries()).isEmpty();
        assertThat(Files.getPosixFilePermissions(folder.resolve("state.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void twoStoresOnOneFolderLoseNothingOfEachOthers() throws Exception {
        StateStore first = open("a");
        StateStore second = open("a");
        first.compareAndSet("one", null, "1");

        assertThat(second.compareAndSet("one", null, "other")).isFalse();
        assertThat(second.compareAndSet("two", null, "2")).isTrue();
        assertThat(open("a").entries()).isEqualTo(Map.of("one", "1", "two", "2"));
    }

    @Test
    void theFileIsParsedAgainOnlyIfItsBytesHaveChanged() throws Exception {
        StateStore tokens = open("a");
        tokens.compareAndSet("k", null, "1");
        Map<String, String> held = tokens.entries();

        tokens.refresh();
        assertThat(tokens.entries()).isSameAs(held);

        Path file = folder.resolve("state.json");
        FileTime written = Files.getLastModifiedTime(file);
        Files.writeString(file, Files.readString(file).replace("\"1\"", "\"2\""));
        Files.setLastModifiedTime(file, written);
        assertThat(tokens.compareAndSet("k", "1", "3")).isFalse();
        assertThat(tokens.get("k")).contains("2");
    }

    @Test
    void readsFormatOneAndIgnoresAHalfWrittenSuccessor() throws Exception {
        Files.writeString(folder.resolve("state.json"), "{\"format\": 1, \"namespaces\": {\"a\": {\"k\": \"v\"}}}");
        Files.writeString(folder.resolve("state.json.next"), "{\"format\": 1, \"names");

        assertThat(open("a").compareAndSet("k", "v", null)).isTrue();
        assertThat(open("a").entries()).isEmpty();
    }

    @Test
    void aFileThatCannotBeReadWholeIsNeverTakenForAnEmptyOne() throws Exception {
        Files.writeString(folder.resolve("state.json"), "{\"format\": 2, \"namespaces\": {}}");
        assertThatThrownBy(() -> open("a")).hasMessageContaining("has format 2, and this wd reads 1");

        Files.writeString(folder.resolve("state.json"), "{\"format\": 1, \"names");
        assertThatThrownBy(() -> open("a")).hasMessageContaining("state.json: the state store is damaged at line 1");

        Files.writeString(folder.resolve("state.json"), "");
        assertThatThrownBy(() -> open("a")).hasMessageContaining("not a state store");
    }
}
