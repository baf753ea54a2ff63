package dev.wdproxy.distribution.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ChildTest {
    @TempDir
    Path folder;

    /** A JVM with one child that would run for ten minutes. */
    public static final class Parent {
        private Parent() {}

        public static void main(String[] args) throws Exception {
            Child child = Child.start("sleep", new ProcessBuilder("sleep", "600"), Path.of("sleep.log"));
            System.out.println("child " + child.handle().pid() + ".");
            child.awaitExit();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void endsWhenItsParentIsKilled() throws Exception {
        try (Child parent = Jvm.ofThisModule().start("parent", folder, Parent.class.getName(), List.of())) {
            String pid = parent.awaitLog(Pattern.compile("child (\\d+)\\.")).group(1);
            List<ProcessHandle> family = Processes.tree(parent);
            assertThat(family).anyMatch(process -> process.pid() == Long.parseLong(pid) && process.isAlive());

            parent.handle().destroyForcibly();

            Processes.assertAllEnd(family);
        }
    }

    @Test
    void terminateLetsTheProcessCleanUp() throws Exception {
        try (Child child = shell("trap 'sleep 0.2; exit 7' TERM; echo up; while :; do sleep 0.05; done")) {
            child.awaitLog(Pattern.compile("up"));

            assertThat(child.terminate()).isEqualTo(7);
        }
    }

    @Test
    void aFailedStartShowsTheStatusAndTheLog() throws Exception {
        try (Child child = shell("echo no such schema >&2; exit 3")) {
            assertThatThrownBy(() -> child.awaitStart(Pattern.compile("Listening")))
                    .hasMessageContainingAll("the server ended with status 3", "no such schema");
        }
    }

    private Child shell(String script) throws IOException {
        return Child.start("the server", new ProcessBuilder("sh", "-c", script), folder.resolve("log"));
    }
}
