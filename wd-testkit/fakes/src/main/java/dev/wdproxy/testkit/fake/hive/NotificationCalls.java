package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V4_1;
import static org.assertj.core.api.Assertions.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.CurrentNotificationEventId;
import org.apache.hadoop.hive.metastore.api.FireEventRequest;
import org.apache.hadoop.hive.metastore.api.FireEventRequestData;
import org.apache.hadoop.hive.metastore.api.FireEventResponse;
import org.apache.hadoop.hive.metastore.api.InsertEventRequestData;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.NotificationEventResponse;
import org.apache.hadoop.hive.metastore.api.NotificationEventsCountRequest;
import org.apache.hadoop.hive.metastore.api.NotificationEventsCountResponse;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Reading the {@link EventLog}, which any user may. */
interface NotificationCalls extends Calls {
    @Override
    default CurrentNotificationEventId get_current_notificationEventId() {
        return new CurrentNotificationEventId(store().events.entries.size());
    }

    @Override
    default NotificationEventResponse get_next_notification(NotificationEventRequest request) throws TException {
        List<EventLog.Entry> entries = store().events.entries.stream()
                .filter(entry ->
                        entry.header().getEventId() > request.getLastEvent() && selects(request, entry.header()))
                .toList();
        List<NotificationEvent> events = new ArrayList<>();
        for (EventLog.Entry entry : Names.limit(entries, request.getMaxEvents() > 0 ? request.getMaxEvents() : -1)) {
            events.add(EventMessages.render(entry, store().isHive4()));
        }
        return new NotificationEventResponse(events);
    }

    /** Older versions skip the fields that narrow a request. */
    private boolean selects(NotificationEventRequest request, NotificationEvent event) {
        if (!store().isHive4()) {
            return true;
        }
        return !Names.orEmpty(request.getEventTypeSkipList()).contains(event.getEventType())
                && (!store().version.isAtLeast(V4_1) || allows(request.getEventTypeList(), event.getEventType()))
                && allows(Stream.ofNullable(request.getCatName()).toList(), event.getCatName())
                && allows(Stream.ofNullable(request.getDbName()).toList(), event.getDbName())
                && allows(request.getTableNames(), event.getTableName());
    }

    private static boolean allows(@Nullable List<String> wanted, @Nullable String actual) {
        return wanted == null || wanted.isEmpty() || wanted.stream().anyMatch(name -> name.equalsIgnoreCase(actual));
    }

    @Override
    default NotificationEventsCountResponse get_notification_events_count(NotificationEventsCountRequest request) {
        DbName database = store().name(request.getCatName(), request.getDbName());
        boolean bounded = store().isHive4();
        return new NotificationEventsCountResponse(store().events.entries.stream()
                .map(EventLog.Entry::header)
                .filter(event -> event.getEventId() > request.getFromEventId())
                .filter(event -> database.equals(store().name(event.getCatName(), event.getDbName())))
                .filter(event -> !bounded || !request.isSetToEventId() || event.getEventId() <= request.getToEventId())
                .filter(event -> !bounded || allows(request.getTableNames(), event.getTableName()))
                .limit(bounded && request.isSetLimit() ? request.getLimit() : Long.MAX_VALUE)
                .count());
    }

    @Override
    default FireEventResponse fire_listener_event(FireEventRequest request) throws TException {
        Table table = store().table(request.getCatName(), request.getDbName(), request.getTableName()).table;
        FireEventRequestData data = request.getData();
        List<InsertEventRequestData> inserts = data.isSetInsertData()
                ? List.of(data.getInsertData())
                : data.isSetInsertDatas() ? data.getInsertDatas() : List.of();
        FireEventResponse response = new FireEventResponse();
        for (InsertEventRequestData insert : inserts) {
            store().events.inserted(table, insert.getFilesAdded());
            if (store().isHive4()) {
                response.addToEventIds(store().events.entries.size());
            }
        }
        return response;
    }
}
