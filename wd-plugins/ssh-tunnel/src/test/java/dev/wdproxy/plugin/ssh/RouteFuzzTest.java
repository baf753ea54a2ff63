package dev.wdproxy.plugin.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A fuzz target: a text is refused with the hop at fault, or gives hops that can be written and read again. */
public class RouteFuzzTest {
    @Test
    void theSeedsPass() {
        assertThat(seeds()).allSatisfy(RouteFuzzTest::fuzzerTestOneInput);
    }

    /** Jazzer calls this once, with the folder of its corpus. */
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        for (byte[] seed : seeds()) {
            Files.write(Path.of(arguments[0], "seed-" + Arrays.hashCode(seed)), seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        List<Hop> hops;
        try {
            hops = Route.parse(new String(input, UTF_8)).hops(22);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageStartingWith("expected [user@]host[:port] as hop ");
            assertThat(refused.getMessage()).doesNotContain("\n", "\r");
            return;
        }
        assertThat(hops).isNotEmpty().allMatch(hop -> hop.port() >= 1 && hop.port() <= 65_535);
        String text = hops.stream().map(hop -> hop.user() + "@" + hop.address()).collect(Collectors.joining(" -> "));
        assertThat(Route.parse(text).hops(1)).isEqualTo(hops);
    }

    private static List<byte[]> seeds() {
        return Stream.of("bastion", "alice@bastion:2222 -> bob @ [::1]:22 -> 127.0.0.1", "a@b@c:65536", "a -> ")
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }
}
