package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.thrift.TException;

/** Applies the filters on notifications that a server would skip. One instance serves one call. */
final class EventFilter implements Filter<NotificationEvent> {
    private final NotificationEventRequest request;
    private final long wanted;
    private long lastSeen;
    private int kept;

    private EventFilter(NotificationEventRequest request) {
        this.request = request;
        wanted = request.getMaxEvents() > 0 ? request.getMaxEvents() : Long.MAX_VALUE;
        lastSeen = request.getLastEvent();
    }

    /** Reads on past pages that the filters have thinned, because a client takes a short page for the log's end. */
    static Reply read(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        boolean skipped = request.uses("eventTypeList")
                || (!server.version().isAtLeast(V4_0_0)
                        && (request.uses("eventTypeSkipList")
                                || request.uses("catName")
                                || request.uses("dbName")
                                || request.uses("tableNames")));
        if (!skipped) {
            return server.send(call);
        }
        EventFilter filter =
                new EventFilter(call.find(NotificationEventRequest.class).get(0));
        List<Reply> pages = new ArrayList<>();
        long from;
        do {
            from = filter.lastSeen;
            int before = filter.kept;
            Reply page = server.send(request.with("lastEvent", from).asRequestOf(call))
                    .filter(NotificationEvent.class, filter);
            if (pages.isEmpty() || filter.kept > before) {
                pages.add(page);
            }
        } while (filter.lastSeen > from && filter.kept < filter.wanted);
        return pages.get(0).append(pages.subList(1, pages.size()));
    }

    @Override
    public boolean keeps(NotificationEvent event) {
        lastSeen = Math.max(lastSeen, event.getEventId());
        boolean keeps = kept < wanted && matches(event);
        kept += keeps ? 1 : 0;
        return keeps;
    }

    private boolean matches(NotificationEvent event) {
        String catalog = event.isSetCatName() ? event.getCatName() : Target.DEFAULT_CATALOG;
        return (request.getEventTypeListSize() == 0
                        || request.getEventTypeList().contains(event.getEventType()))
                && !(request.isSetEventTypeSkipList()
                        && request.getEventTypeSkipList().contains(event.getEventType()))
                && (!request.isSetCatName() || request.getCatName().equalsIgnoreCase(catalog))
                && (!request.isSetDbName() || request.getDbName().equalsIgnoreCase(event.getDbName()))
                && (request.getTableNamesSize() == 0
                        || request.getTableNames().stream()
                                .anyMatch(name -> name.equalsIgnoreCase(event.getTableName())));
    }
}
