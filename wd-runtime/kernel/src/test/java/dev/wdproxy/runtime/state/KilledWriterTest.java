package dev.wdproxy.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.state.StateStore;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledWriterTest {
    private static final int KILLS = 6;
    private static final int KEYS = 16;

    /** Makes a write long enough for a kill to land in it. */
    private static final String PADDING = "x".repeat(16 * 1024);

    @Test
    void aKillLeavesEveryAcknowledgedChangeAndAtMostOneMore(@TempDir Path folder) throws Exception {
        Random random = new Random(9);
        int next = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            int acknowledged = writeUntilKilled(folder, next, random.nextInt(60));

            Map<String, String> found = new StateFile(folder).namespace("test").entries();
            next = found.equals(after(acknowledged + 1)) ? acknowledged + 2 : acknowledged + 1;
            assertThat(found.equals(after(next - 1)))
                    .as("the store holds the changes up to %d", acknowledged)
                    .isTrue();
        }
    }

    /** Returns the last change that the writer acknowledged. */
    private static int writeUntilKilled(Path folder, int first, int millis) throws Exception {
        Process writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        folder.toString(),
                        String.valueOf(first))
                .redirectError(folder.resolve("errors").toFile())
                .start();
        try (BufferedReader acknowledgements = writer.inputReader(UTF_8)) {
            String line = acknowledgements.readLine();
            Thread.sleep(millis);
            // Process.destroyForcibly would close the pipe with acknowledgements unread.
            writer.toHandle().destroyForcibly();
            assertThat(writer.waitFor())
                    .as(Files.readString(folder.resolve("errors")))
                    .isEqualTo(128 + 9);
            return Integer.parseInt(acknowledgements.lines().reduce(line, (earlier, later) -> later));
        } finally {
            writer.destroyForcibly();
        }
    }

    private static Map<String, String> after(int last) {
        Map<String, String> entries = new HashMap<>();
        for (int change = Math.max(0, last - KEYS); change <= last; change++) {
            entries.put("key" + change % KEYS, change + PADDING);
        }
        return entries;
    }

    /** Changes the store and prints each change's number, until it is killed or nobody reads. */
    static final class Writer {
        public static void main(String[] args) throws IOException {
            StateStore store = new StateFile(Path.of(args[0])).namespace("test");
            for (int change = Integer.parseInt(args[1]); !System.out.checkError(); change++) {
                String expected = change < KEYS ? null : (change - KEYS) + PADDING;
                if (!store.compareAndSet("key" + change % KEYS, expected, change + PADDING)) {
                    throw new IllegalStateException("change " + (change - KEYS) + " is lost");
                }
                System.out.println(change);
            }
        }

        private Writer() {}
    }
}
