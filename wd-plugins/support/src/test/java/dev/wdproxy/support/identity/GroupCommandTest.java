package dev.wdproxy.support.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommandTest {
    @TempDir
    Path folder;

    private static GroupCommand command(String... command) {
        return new GroupCommand(List.of(command), Duration.ofSeconds(30));
    }

    @Test
    void idKnowsRootByItsNameOnly() throws Exception {
        assertThat(command().groupsOf("root").orElseThrow()).containsAnyOf("root", "wheel");
        for (String name : List.of("0", "+0", "root:", "--help", "wd-test-nobody")) {
            assertThat(command().groupsOf(name)).as(name).isEmpty();
        }
    }

    @Test
    void aNameIsOneArgumentAndNeverAnOption() throws Exception {
        GroupCommand echo = command("printf", "%s\\n", "domain users");

        assertThat(echo.groupsOf("a b; $(c) `d` *")).contains(Set.of("domain users", "a b; $(c) `d` *"));
        for (String name : List.of("-n", "a\nadmins", "a\0", "a".repeat(257))) {
            assertThat(echo.groupsOf(name)).isEmpty();
        }
    }

    @Test
    void aLongAnswerIsReadWhole() throws Exception {
        assertThat(command("seq").groupsOf("30000").orElseThrow()).hasSize(30_000);
    }

    @Test
    void aCommandThatFailsIsMissingOrNeverStopsPrintingGivesNoGroups() {
        for (GroupCommand broken :
                List.of(command("false"), command(folder.resolve("none").toString()), command("yes"))) {
            assertThatThrownBy(() -> broken.groupsOf("alice")).hasMessageContaining("could not be looked up");
        }
    }

    @Test
    void oneThatHangsIsEnded() {
        GroupCommand hanging = new GroupCommand(List.of("sleep"), Duration.ofMillis(100));

        assertThatThrownBy(() -> hanging.groupsOf("600")).hasMessageContaining("could not be looked up");
        for (ProcessHandle child : ProcessHandle.current().children().toList()) {
            assertThat(child.onExit()).succeedsWithin(Duration.ofMinutes(1));
        }
    }
}
