package dev.wdproxy.distribution.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What Linux's /proc says about processes that a test has started. */
public final class Processes {
    private static final String LISTENING = "0A";

    private Processes() {}

    /** The process and all its descendants. */
    public static List<ProcessHandle> tree(Child root) {
        return Stream.concat(Stream.of(root.handle()), root.handle().descendants())
                .toList();
    }

    /** The TCP addresses on which any of the processes listens. */
    public static List<InetSocketAddress> listeners(List<ProcessHandle> processes) throws IOException {
        Set<String> openFiles = new HashSet<>();
        for (ProcessHandle process : processes) {
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
                for (Path descriptor : descriptors.toList()) {
                    try {
                        openFiles.add(Files.readSymbolicLink(descriptor).toString());
                    } catch (NoSuchFileException closedMeanwhile) {
                        // Not a listener, then.
                    }
                }
            }
        }
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                List<String> columns = Splitter.on(' ').omitEmptyStrings().splitToList(line);
                if (columns.get(3).equals(LISTENING) && openFiles.contains("socket:[" + columns.get(9) + "]")) {
                    addresses.add(address(columns.get(1)));
                }
            }
        }
        return addresses;
    }

    /** A killed process takes a moment to go, so this waits a little. */
    public static void assertAllEnd(List<ProcessHandle> processes) throws InterruptedException {
        for (int i = 0; i < 400 && processes.stream().anyMatch(Processes::isRunning); i++) {
            Thread.sleep(50);
        }
        assertThat(processes).noneMatch(Processes::isRunning);
    }

    /** An orphan stays a zombie where process 1 collects none, as in many containers. Java calls that alive. */
    public static boolean isRunning(ProcessHandle process) {
        try {
            return process.isAlive()
                    && !Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                            .contains("(zombie)");
        } catch (IOException gone) {
            return false;
        }
    }

    /** The kernel prints an address as 32-bit words in the machine's byte order. */
    private static InetSocketAddress address(String hex) throws IOException {
        int colon = hex.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int i = 0; i < colon; i += 8) {
            bytes.putInt(Integer.parseUnsignedInt(hex.substring(i, i + 8), 16));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(bytes.array()), Integer.parseInt(hex.substring(colon + 1), 16));
    }
}
