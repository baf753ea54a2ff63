package dev.wdproxy.plugin.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoaderPathTest {
    @TempDir
    Path home;

    private Path file(String name) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.createFile(file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lib", "lib/", "./lib/*", "file:lib", " lib ,"})
    void aFolderGivesItsClassesAndTheArchivesUnderIt(String entry) throws IOException {
        List<Path> roots = List.of(home.resolve("lib"), file("lib/a.jar"), file("lib/more/b.ZIP"));
        file("lib/notes.txt");

        assertThat(LoaderPath.parse(entry, home)).isEqualTo(new LoaderPath(roots, List.of()));
    }

    @Test
    void entriesKeepTheirOrderAndMissingOnesAreNamed() throws IOException {
        Path z = file("z z+.jar");
        Path a = file("a.jar");

        LoaderPath path = LoaderPath.parse(z.toUri() + ",gone.jar," + a, home);

        assertThat(path.roots()).containsExactly(z, a);
        assertThat(path.describe()).endsWith("there is no [" + home.resolve("gone.jar") + "]");
    }

    @Test
    void aPropertyOutranksTheEnvironment() throws IOException {
        Map<String, String> environment = Map.of("LOADER_PATH", "e.jar", "LOADER_HOME", home.toString());

        assertThat(List.of(file("e.jar")))
                .isEqualTo(LoaderPath.of(name -> null, environment::get).roots());
        assertThat(List.of(file("p.jar")))
                .isEqualTo(LoaderPath.of(Map.of("loader.path", "p.jar")::get, environment::get)
                        .roots());
    }

    @Test
    void aFolderInsideAnArchiveIsRefused() {
        assertThatThrownBy(() -> LoaderPath.parse("all.jar!/lib", home))
                .isInstanceOf(UnusableHookException.class)
                .hasMessageContaining("unpack it");
    }
}
