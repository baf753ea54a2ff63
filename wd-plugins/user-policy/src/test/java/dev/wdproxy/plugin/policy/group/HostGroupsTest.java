package dev.wdproxy.plugin.policy.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.support.identity.GroupCommand;
import dev.wdproxy.testkit.Threads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostGroupsTest {
    @TempDir
    Path folder;

    private static HostGroupKeys keys() {
        return new HostGroupKeys(List.of(), Duration.ofSeconds(30), Duration.ofMinutes(5), 10);
    }

    private static GroupCommand command(String... command) {
        return new GroupCommand(List.of(command), Duration.ofSeconds(30));
    }

    @Test
    void anAnswerIsKeptForItsAgeAndAFailureBriefly() throws Exception {
        Path file = Files.writeString(folder.resolve("alice"), "staff");
        AtomicLong now = new AtomicLong();
        GroupCache cache = new GroupCache(command("cat")::groupsOf, keys(), now::get);
        String user = file.toString();
        assertThat(cache.groupsOf(user)).contains(Set.of("staff"));

        Files.delete(file);
        now.addAndGet(Duration.ofMinutes(4).toNanos());
        assertThat(cache.groupsOf(user)).contains(Set.of("staff"));
        now.addAndGet(Duration.ofMinutes(2).toNanos());
        assertThatThrownBy(() -> cache.groupsOf(user)).isInstanceOf(CallRefusedException.class);

        Files.writeString(file, "contractors");
        assertThatThrownBy(() -> cache.groupsOf(user)).isInstanceOf(CallRefusedException.class);
        now.addAndGet(Duration.ofSeconds(6).toNanos());
        assertThat(cache.groupsOf(user)).contains(Set.of("contractors"));
    }

    @Test
    void callersShareALookUpWhichHoldsUpNobodyElseAndTheCacheIsBounded() throws Exception {
        List<String> asked = new CopyOnWriteArrayList<>();
        CompletableFuture<Set<String>> slow = new CompletableFuture<>();
        GroupSource source = user -> {
            asked.add(user);
            return Optional.of(user.equals("alice") ? slow.join() : Set.of());
        };
        GroupCache cache = new GroupCache(source, keys(), System::nanoTime);
        List<Future<Optional<Set<String>>>> waiting = Stream.generate(
                        () -> Threads.start(() -> cache.groupsOf("alice")))
                .limit(8)
                .toList();
        Threads.await(() -> asked.contains("alice"));

        assertThat(cache.groupsOf("bob")).contains(Set.of());
        slow.complete(Set.of("staff"));
        for (Future<Optional<Set<String>>> answer : waiting) {
            assertThat(answer.get()).contains(Set.of("staff"));
        }
        assertThat(asked).containsExactly("alice", "bob");

        for (int i = 0; i < 200; i++) {
            cache.groupsOf("user" + i % 100);
        }
        assertThat(asked).hasSizeGreaterThan(180);
    }
}
