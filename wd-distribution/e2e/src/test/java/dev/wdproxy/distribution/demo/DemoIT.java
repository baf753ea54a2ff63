package dev.wdproxy.distribution.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Processes;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class DemoIT {
    @TempDir
    Path folder;

    @Test
    void servesWhatItPrintsUntilInterrupted() throws Exception {
        try (Child demo = demo(0)) {
            demo.awaitLog(Pattern.compile("Ctrl-C stops everything"), Duration.ofMinutes(15));
            assertThat(demo.log())
                    .containsSubsequence("Fetching Hive 3.1.3", "Starting two metastores", "Starting wd")
                    .contains("  sales\n    sales.customers (id int, name string, country string)\n")
                    .contains("  legacy_sales\n    legacy_sales.orders (id int, customer_id int, amount int),"
                            + " partitions day=2024-03-01, day=2024-03-02\n");

            String uri = printed(demo, "spark-sql --conf spark.hadoop.hive.metastore.uris=(\\S+)");
            assertThat(demo.log()).contains("hive --hiveconf hive.metastore.uris=" + uri);
            try (SqlSession spark = Spark.start(uri, folder.resolve("spark"))) {
                assertThat(spark.sql(printed(demo, "(SELECT [^;]+);")))
                        .containsExactlyInAnyOrder("alice, 42", "bob, 50", "carol, 80");
            }

            List<ProcessHandle> everything = Processes.tree(demo);
            assertThat(Processes.listeners(everything))
                    .contains(address(uri))
                    .contains(address(printed(demo, "Hive 3.1.3 +(thrift\\S+)")))
                    .contains(address(printed(demo, "Hive 2.3.10 +(thrift\\S+)")))
                    .allMatch(listener -> listener.getAddress().isLoopbackAddress());

            Path files = Path.of(printed(demo, "logs and data are in (.+)"));
            assertThat(files).isNotEmptyDirectory();
            List<ProcessHandle> servers = demo.handle()
                    .children()
                    .filter(child -> child.info().command().orElse("").endsWith("/java"))
                    .toList();

            String pid = String.valueOf(demo.handle().pid());
            Child.run("kill", new ProcessBuilder("sh", "-c", "kill -INT $0", pid), folder.resolve("kill.log"));

            assertThat(demo.awaitExit()).isEqualTo(130);
            assertThat(servers).hasSize(3).noneMatch(Processes::isRunning);
            Processes.assertAllEnd(everything);
            assertThat(demo.log()).endsWith("Stopped.\n");
            assertThat(files).doesNotExist();
        }
    }

    @Test
    void saysWhatToDoWhenItsPortIsTaken() throws Exception {
        try (ServerSocket taken = Loopback.listen(0);
                Child demo = demo(taken.getLocalPort())) {
            assertThat(demo.awaitExit()).isEqualTo(1);
            assertThat(demo.log())
                    .contains("Cannot listen on port " + taken.getLocalPort(), "./demo --port=")
                    .hasLineCount(1);
        }
    }

    private Child demo(int port) throws IOException {
        String script = Build.module().resolveSibling("demo").toString();
        // A build that runs in the background hands down an ignored SIGINT, which a terminal would not.
        return Child.start(
                "demo",
                new ProcessBuilder("env", "--default-signal=INT", script, "--no-build", "--port=" + port),
                folder.resolve("demo.log"));
    }

    private static String printed(Child demo, String pattern) throws Exception {
        return demo.awaitLog(Pattern.compile(pattern), Duration.ZERO).group(1);
    }

    private static InetSocketAddress address(String uri) {
        return new InetSocketAddress(
                InetAddresses.forString(URI.create(uri).getHost()),
                URI.create(uri).getPort());
    }
}
