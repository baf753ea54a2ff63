package dev.wdproxy.plugin.tables;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.spi.operation.Action;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.apache.thrift.TException;

/**
 * Hides the unmapped tables of one metastore.
 *
 * @param rules which tables are visible, for each database that hides any
 */
record TableGuard(Map<String, Predicate<String>> rules) implements Interceptor {
    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (call.operation().action() == Action.DROP_DATABASE && !call.targets().isEmpty()) {
            requireNoHiddenTable(call, call.targets().get(0), chain);
        }
        return Visibility.proceed(call, chain, this::isVisible);
    }

    private boolean isVisible(Target target) {
        Predicate<String> rule = rules.get(target.database());
        return rule == null || target.table() == null || rule.test(target.table());
    }

    private void requireNoHiddenTable(Call drop, Target database, Chain chain) throws TException {
        if (!rules.containsKey(database.database())) {
            return;
        }
        Call listing = drop.withArguments(new get_all_tables_args(database.markedDatabase()))
                .authoritative();
        if (!chain.proceed(listing).targets().stream().allMatch(this::isVisible)) {
            throw new CallRefusedException(
                    "database " + Names.quoted(database.database()) + " holds tables that are not mapped");
        }
    }
}
