package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.identity.Users;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.thrift.TException;

/**
 * From version 3 on, Hive shows notifications only to proxy users. A metastore that sees wd in place of the caller would
 * show them to everyone, so wd makes the check for it.
 */
public record NotificationGuard(Users users, Set<Metastore> guarded) implements Interceptor {
    /** Both names of Hive's setting. The newer one really has the prefix twice. */
    private static final List<String> SWITCH =
            List.of("event.db.notification.api.auth", "metastore.metastore.event.db.notification.api.auth");

    private static final Set<Action> ACTIONS = EnumSet.of(
            Action.GET_NEXT_NOTIFICATION, Action.GET_CURRENT_NOTIFICATION_ID, Action.GET_NOTIFICATION_EVENTS_COUNT);

    /** Hive's switch, which is on unless the entry, or else the server file, turns it off. */
    public static boolean areGuarded(HiveSettings entry, HiveSettings server) {
        boolean byDefault = switchAt(server).orElse(true);
        if (!byDefault) {
            SWITCH.forEach(name -> entry.restricts(name, "false"));
        }
        return switchAt(entry).orElse(byDefault);
    }

    private static Optional<Boolean> switchAt(HiveSettings level) {
        return SWITCH.stream()
                .flatMap(name -> level.get(name, Boolean.class).stream())
                .findFirst();
    }

    static boolean areReadBy(Operation operation) {
        return ACTIONS.contains(operation.action());
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        Metastore metastore = call.metastore().orElseThrow();
        Caller caller = call.caller();
        if (guarded.contains(metastore)
                && !caller.equals(Caller.INTERNAL)
                && !users.isProxyUser(caller)
                && chain.version(call).isAtLeast(HiveVersion.V3_1)) {
            throw new CallRefusedException("metastore '" + metastore.name()
                    + "' shows notifications only to proxy users, and wd's hadoop.proxyuser."
                    + caller.user().orElse("NAME") + ".hosts does not list this client");
        }
        return chain.proceed(call);
    }
}
