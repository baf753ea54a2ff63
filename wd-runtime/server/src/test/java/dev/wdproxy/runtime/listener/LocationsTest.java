package dev.wdproxy.runtime.listener;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LocationsTest {
    /** Whatever a new release of Hive adds with such a name counts as a location, until it is listed here. */
    private static final Pattern LOCATION_LIKE = Pattern.compile("(?i).*(location|path).*");

    private static final Pattern NOT_LOCATIONS = Pattern.compile("(?i).*poolPath|relativePath|dataPath");

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension().server("unguarded: true");

    @Test
    void everyLocationOfEveryMethodIsMappedAndNothingElse() throws Exception {
        Samples samples = new Samples("sales", "t", "OLD");
        SampleMetastore metastore = proxy.closeLater(new SampleMetastore(samples));
        RawClient client = proxy.primary("a", metastore.uri())
                .plugins(Plugins.named(
                        "mover",
                        context -> context.intercept(
                                Stage.SHAPE,
                                (call, chain) -> chain.proceed(call.mapLocations(location -> "NEW"))
                                        .mapLocations(location -> "NEW"))))
                .rawClient();
        Set<String> tried = new TreeSet<>();

        for (Operation operation : Operations.all()) {
            int sent = locationsIn(operation.arguments());
            int answered = locationsIn(operation.result());
            if (sent + answered > 0) {
                tried.add(operation.name());
                byte[] reply = client.call(operation.name(), samples.arguments(operation));

                assertThat(moved(reply)).as("the reply of %s", operation).isEqualTo(answered);
                assertThat(moved(metastore.takeCalls().get(0).arguments()))
                        .as("the arguments of %s", operation)
                        .isEqualTo(sent);
            }
        }

        assertThat(tried).contains("get_table", "create_database_req", "get_partitions_pspec", "get_catalog");
    }

    private static long moved(byte[] message) {
        return Pattern.compile("NEW")
                .matcher(new String(message, ISO_8859_1))
                .results()
                .count();
    }

    private static int locationsIn(Shape shape) {
        return locationsIn(shape, false);
    }

    /** A sample has one element in each container, and one level of a view's source tables. */
    private static int locationsIn(Shape shape, boolean isSource) {
        int count = 0;
        for (Field field : shape.fields()) {
            Shape inner = field.type().innerStruct();
            if (inner == null) {
                boolean isLocation = LOCATION_LIKE.matcher(field.name()).matches()
                        && !NOT_LOCATIONS.matcher(field.name()).matches();
                count += isLocation ? 1 : 0;
            } else if (!isSource || !inner.name().equals("SourceTable")) {
                count += locationsIn(inner, isSource || inner.name().equals("SourceTable"));
            }
        }
        return count;
    }
}
