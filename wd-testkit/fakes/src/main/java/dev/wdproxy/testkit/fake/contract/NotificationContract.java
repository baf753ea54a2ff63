package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

/** Notification events. */
interface NotificationContract extends Fixture {
    boolean hasNotifications();

    private long latest() throws TException {
        assumeTrue(hasNotifications(), "this metastore gives out no notifications");
        return client().get_current_notificationEventId().getEventId();
    }

    private static String json(NotificationEvent event) throws IOException {
        if (!event.getMessageFormat().startsWith("gzip")) {
            return event.getMessage();
        }
        byte[] compressed = Base64.getDecoder().decode(event.getMessage());
        return new String(new GZIPInputStream(new ByteArrayInputStream(compressed)).readAllBytes(), UTF_8);
    }

    @Test
    default void changesAreAnnouncedInOrder() throws TException {
        long before = latest();
        Table table = create("events", "day");
        client().add_partition(Samples.partition(db(), "events", "a"));
        client().drop_partition(db(), "events", List.of("a"), true);
        table.setTableName("renamed");
        client().alter_table(db(), "events", table);
        client().drop_table(db(), "renamed", true);
        NotificationEventRequest request = new NotificationEventRequest(before);
        assertThat(client().get_next_notification(request).getEvents())
                .extracting(
                        event -> event.getEventId() - before,
                        NotificationEvent::getEventType,
                        NotificationEvent::getTableName)
                .containsExactly(
                        tuple(1L, "CREATE_TABLE", "events"),
                        tuple(2L, "ADD_PARTITION", "events"),
                        tuple(3L, "DROP_PARTITION", "events"),
                        tuple(4L, "ALTER_TABLE", "renamed"),
                        tuple(5L, "DROP_TABLE", "renamed"));
        request.setMaxEvents(2);
        assertThat(client().get_next_notification(request).getEvents()).hasSize(2);
    }

    @Test
    default void aMessageNestsItsObjectAndKeepsTheClientsSpelling() throws TException, IOException {
        long before = latest();
        create("Orders");
        NotificationEvent event = client().get_next_notification(new NotificationEventRequest(before))
                .getEvents()
                .get(0);
        assertThat(event.getDbName()).isEqualTo(db());
        assertThat(event.getMessageFormat()).isEqualTo(since(V4_0_0) ? "gzip(json-2.0)" : "json-0.2");
        assertThat(json(event))
                .contains("\"db\":\"" + db() + "\"", "\"table\":\"Orders\"")
                .contains("\"tableObjJson\":\"{\\\"1\\\":{\\\"str\\\":\\\"Orders\\\"},\\\"2\\\":{\\\"str\\\":\\\""
                        + db());
    }
}
