package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.PluginHints;
import dev.wdproxy.runtime.message.AssumedServer;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.AlterCondition;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.connect.VersionChangedException;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.support.call.VersionRetry;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.thrift.TException;

/**
 * The last link, which sends the call. It holds back what the server would silently misread: a catalog, a partition
 * expression or an alter's condition that its version does not support.
 */
public record ServerCheck(Function<ByteCall, Backend> backends) implements Interceptor {
    @Override
    public Reply intercept(Call routed, Chain chain) throws TException {
        ByteCall call = (ByteCall) routed;
        Backend backend = backends.apply(call);
        boolean conditional = AlterCondition.of(call).isPresent();
        if (!conditional && !call.usesCatalogs() && call.expressionFormats().isEmpty()) {
            return send(backend, call);
        }
        return VersionRetry.run(call, chain, (same, rest) -> attempt(backend, call, conditional));
    }

    private static Reply attempt(Backend backend, ByteCall call, boolean conditional) throws TException {
        Abilities server = abilities(backend, call);
        if (!supports(server, call, conditional)) {
            // Ask again before refusing: the cached abilities may predate an upgrade.
            server = assumed(backend.askAbilities(call), backend, call);
        }
        if (!supports(server, call, conditional)) {
            return answerFor(server, backend.metastore(), call);
        }
        boolean unmarks = call.usesCatalogs() && !server.has(Feature.CATALOGS);
        return send(backend, (unmarks ? call.withoutMarkers() : call).assuming(server));
    }

    private static Reply send(Backend backend, ByteCall call) throws TException {
        Reply reply = backend.send(call);
        if (call.operation().kind() == Kind.WRITE) {
            call.exchange().noteApplied();
        }
        return reply;
    }

    /** The server's cached abilities. Throws if the call assumes a different server. */
    public static Abilities abilities(Backend backend, ByteCall call) throws TException {
        return assumed(backend.abilities(call), backend, call);
    }

    private static Abilities assumed(Abilities found, Backend backend, ByteCall call) throws VersionChangedException {
        AssumedServer assumed = call.destination().assumed();
        if (assumed != null) {
            assumed.require(backend.metastore(), found);
        }
        return found;
    }

    private static boolean supports(Abilities server, ByteCall call, boolean conditional) {
        return call.expressionFormats().stream().allMatch(server::reads)
                && (server.has(Feature.CATALOGS) || call.inDefaultCatalog())
                && (server.has(Feature.ALTER_CONDITIONS) || !conditional);
    }

    private static Reply answerFor(Abilities server, Metastore metastore, ByteCall call) throws TException {
        for (ExpressionFormat format : call.expressionFormats()) {
            if (!server.reads(format)) {
                throw unreadable(format, server, metastore);
            }
        }
        if (server.has(Feature.CATALOGS) || call.inDefaultCatalog()) {
            throw new AlterCondition.IgnoredException(metastore, server.version());
        }
        // Hive 2 has only the default catalog, but would answer from it for any.
        if (call.operation().is(Trait.SPANNING)) {
            return call.emptyListing();
        }
        if (call.targets().isEmpty() || call.writes()) {
            throw new CallRefusedException("metastore '" + metastore.name() + "' runs Hive 2, which has no catalogs");
        }
        return call.notFound(call.targets().get(0));
    }

    private static CallRefusedException unreadable(ExpressionFormat format, Abilities server, Metastore metastore) {
        if (Stream.of(ExpressionFormat.values()).noneMatch(server::reads)) {
            return new ExpressionFormat.UnreadException(metastore);
        }
        if (format == ExpressionFormat.UNKNOWN) {
            return new CallRefusedException("its partition expression is in no format that Hive's clients write");
        }
        return new CallRefusedException("its partition expression is in the format of Hive "
                + (format == ExpressionFormat.BEFORE_HIVE_4 ? "2 and 3" : "4") + ", which metastore '"
                + metastore.name() + "' (Hive " + server + ") cannot read"
                + PluginHints.providerOf(PluginHints.Feature.EXPRESSION_TRANSLATION)
                        .map(plugin -> "; the plugin " + plugin + " translates it")
                        .orElse(""));
    }
}
