package dev.wdproxy.plugin.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends every method with a secret in each string that is no name, in the call, the reply and the exception. */
class EveryMethodTest {
    private static final String SECRET = "s3cr3t";
    private static final Samples SAMPLES = new Samples("sales", "t", SECRET);

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final SampleMetastore metastore = proxy.closeLater(new SampleMetastore(SAMPLES));
    final List<Throwable> thrown = new ArrayList<>();

    private List<JsonNode> linesOfEveryMethod(Plugin... plugins) throws Exception {
        Path file = proxy.home().resolve("audit.log");
        RawClient client = proxy.server("unguarded: true", "allow-secret-calls: true", "audit-log.file: " + file)
                .plugins(plugins)
                .primary("a", metastore.uri())
                .rawClient();
        client.call("set_ugi", new Samples("", "", "alice").arguments(Operations.named("set_ugi")));
        for (Operation operation : Operations.all()) {
            thrown.add(catchThrowable(() -> client.call(operation.name(), SAMPLES.arguments(operation))));
        }
        // Its answer shows that the one-way calls before it have ended.
        client.call("flushCache", new byte[1]);

        assertThat(Files.readString(file)).doesNotContain(SECRET);
        List<JsonNode> all = Lines.in(file);
        List<JsonNode> lines = all.subList(1, all.size() - 1);
        assertThat(lines)
                .hasSameSizeAs(Operations.all())
                .allMatch(line -> line.get("user").asText().equals("alice"));
        for (Operation operation : Operations.all()) {
            JsonNode line = lines.get(operation.index());
            assertThat(line.get("operation").asText()).isIn(operation.name(), operation + "_req");
            assertThat(line.findValuesAsText("database").contains("sales"))
                    .as(line.toString())
                    .isEqualTo(operation.arguments().leadsToNames());
        }
        return lines;
    }

    @Test
    void eachGetsOneLineWithItsObjectsAndNoOtherArgumentOrResult() throws Exception {
        linesOfEveryMethod(new AuditLog());

        assertThat(metastore.takeCalls())
                .map(Object::toString)
                .anyMatch(call -> call.startsWith("add_token") && call.contains(SECRET));
    }

    static Stream<TException> exceptions() {
        return Stream.of(
                new MetaException(SECRET),
                new TApplicationException(SECRET),
                new CallRefusedException(SECRET),
                new ProxyException(SECRET, new IllegalStateException(SECRET)));
    }

    @ParameterizedTest
    @MethodSource("exceptions")
    void norTheTextOfAnException(TException exception) throws Exception {
        final class Thrower implements Plugin {
            @Override
            public void configure(PluginContext context) {
                context.intercept(Stage.CONNECT, (call, chain) -> {
                    throw exception;
                });
            }
        }

        linesOfEveryMethod(new AuditLog(), new Thrower());

        assertThat(thrown.get(Operations.named("renew_delegation_token").index()))
                .hasMessageContaining(SECRET);
    }
}
