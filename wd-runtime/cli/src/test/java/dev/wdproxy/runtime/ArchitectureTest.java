package dev.wdproxy.runtime;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md that no POM can state. This module is the one that sees all of the runtime. */
class ArchitectureTest {
    private static final JavaClasses RUNTIME = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.wdproxy.runtime");

    @Test
    void noPackagesDependOnEachOtherInACycle() {
        slices().matching("dev.wdproxy.(**)").should().beFreeOfCycles().check(RUNTIME);
    }

    /** Or package-private members would reach across a border. */
    @Test
    void eachPackageLiesInOneModule() {
        Map<String, Set<String>> modules = RUNTIME.stream()
                .collect(groupingBy(JavaClass::getPackageName, mapping(ArchitectureTest::moduleOf, toSet())));

        assertThat(modules)
                .containsKeys("dev.wdproxy.runtime", "dev.wdproxy.runtime.wire", "dev.wdproxy.runtime.cli")
                .allSatisfy((name, places) -> assertThat(places).as(name).hasSize(1));
    }

    private static String moduleOf(JavaClass type) {
        String uri = type.getSource().orElseThrow().getUri().toString();
        return uri.substring(0, uri.lastIndexOf("dev/wdproxy/runtime"));
    }

    @Test
    void theKernelStaysSmall() throws IOException {
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("../kernel/src/main/java"))) {
            sources = files.filter(Files::isRegularFile).toList();
        }
        int lines = 0;
        for (Path source : sources) {
            lines += Files.readAllLines(source).size();
        }

        assertThat(lines).as("lines in the kernel").isBetween(1, 6_500);
    }
}
