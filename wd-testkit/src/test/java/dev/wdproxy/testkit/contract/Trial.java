package dev.wdproxy.testkit.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The contract, for a plugin made on the spot. It is abstract so that JUnit does not run it. */
abstract class Trial extends PluginContract {
    private final Supplier<Consumer<PluginContext>> instances;

    /** Each instance of the plugin gets a body of its own, which stands for its fields. */
    Trial(Supplier<Consumer<PluginContext>> instances) {
        this.instances = instances;
    }

    static Trial of(Consumer<PluginContext> configure) {
        return withFields(() -> configure);
    }

    static Trial withFields(Supplier<Consumer<PluginContext>> instances) {
        return new Trial(instances) {};
    }

    static Trial at(Stage stage, Interceptor interceptor) {
        return of(context -> context.intercept(stage, interceptor));
    }

    static AbstractThrowableAssert<?, ?> assertFails(ThrowingCallable check) {
        return assertThatThrownBy(check).isInstanceOf(AssertionError.class).hasMessageStartingWith("plugin 'faulty'\n");
    }

    static Call stamped(Call call, String value) throws TException {
        return call.edit(Table.class, table -> table.putToParameters("stamp", value));
    }

    static Reply stamped(Reply reply, String value) throws TException {
        return reply.edit(Table.class, table -> table.putToParameters("stamp", value));
    }

    @Override
    protected Plugin plugin() {
        return new InlinePlugin("faulty", Set.of(), Set.of(), instances.get());
    }

    @Override
    Duration grace() {
        return Duration.ofMillis(200);
    }
}
