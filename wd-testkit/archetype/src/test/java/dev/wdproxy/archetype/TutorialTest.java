package dev.wdproxy.archetype;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the tutorial's code the same as the sources that the build compiles and tests. */
class TutorialTest {
    private static final Path PAGE = Path.of("../../docs/writing-a-plugin.md");

    /** A block of Java, and the last link to a source file since the block before it. */
    private static final Pattern BLOCK =
            Pattern.compile("\\]\\(([^)]+\\.java)\\)(?:(?!```|\\.java\\)).)*```java\n(.*?)```", Pattern.DOTALL);

    @Test
    void everyBlockIsLinesOfTheFileThatIsLinkedAboveIt() throws IOException {
        assertThat(blocks()).hasSize(Files.readString(PAGE).split("```java", -1).length - 1);
        for (MatchResult block : blocks()) {
            String source = source(block);
            List<String> atEachDepth = Stream.of(0, 4, 8)
                    .map(depth -> indented(block.group(2), depth))
                    .toList();

            assertThat(source).as(block.group(1)).containsAnyOf(atEachDepth.toArray(String[]::new));
        }
    }

    @Test
    void theRecipesAreWholeFilesOfAtMostThirtyLinesOrFortyForTheEndpoint() throws IOException {
        List<MatchResult> recipes = blocks().stream()
                .filter(block -> block.group(2).startsWith("package "))
                .toList();

        assertThat(recipes).hasSize(4);
        for (MatchResult recipe : recipes) {
            assertThat(recipe.group(2)).isEqualTo(source(recipe));
            int limit = recipe.group(1).endsWith("/VisibleTables.java") ? 40 : 30;
            assertThat(recipe.group(2).lines()).as(recipe.group(1)).hasSizeLessThanOrEqualTo(limit);
        }
    }

    @Test
    void theDependencyForTwoMetastoresIsTheOneInTheGeneratedPom() throws IOException {
        String dependency = Pattern.compile("```xml\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(PAGE))
                .results()
                .map(block -> block.group(1))
                .filter(xml -> xml.contains("wd-database-resolver"))
                .findFirst()
                .orElseThrow();

        assertThat(Path.of("src/main/resources/archetype-resources/pom.xml"))
                .content()
                .contains(indented(dependency, 4));
    }

    private static List<MatchResult> blocks() throws IOException {
        return BLOCK.matcher(Files.readString(PAGE)).results().toList();
    }

    private static String source(MatchResult block) throws IOException {
        return Files.readString(PAGE.resolveSibling(block.group(1))).replace("${package}", "com.example");
    }

    private static String indented(String code, int depth) {
        return code.replaceAll("(?m)^(?=.)", " ".repeat(depth));
    }
}
