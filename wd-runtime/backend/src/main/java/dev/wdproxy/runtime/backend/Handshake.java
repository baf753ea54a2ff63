package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.message.AssumedServer;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.Trait;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.setMetaConf_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_ugi_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/**
 * Makes wd's own calls on a connection (identity, settings, feature probes), all within one deadline. If the layers
 * allow it, several go as a pipelined batch: all are sent before the first reply is read.
 */
record Handshake(BackendConnection connection, long deadline, Scratch scratch) {
    /** A server echoes groups and bad settings; if long ones filled the socket's buffers, it would stop reading. */
    private static final int MAX_ECHOED_LENGTH = 4096;

    /**
     * Sets the user and settings of a new connection. The first reply also shows that the server is not frozen. A read
     * may go in the same batch, which leaves the connection {@linkplain BackendConnection#isWaiting waiting}.
     *
     * @param expected the abilities of the server that was last seen at this address
     * @return false if the settings' keys were chosen for that server but reached another; the caller must then close
     *     the connection
     */
    boolean begin(ByteCall call, boolean mayPipelineCall, @Nullable Abilities expected) throws TException {
        List<String> groups = call.caller().groups();
        Map<String, String> metaConf = connection.identity.metaConf();
        Optional<HandshakeCall> user = connection
                .identity
                .user()
                .filter(name -> !connection.servers.settings.layers().usesWdIdentity())
                .map(name -> HandshakeCall.of(new set_ugi_args(name, groups)));
        if (!allowsPipelining() || !fitSocketBuffers(groups, metaConf)) {
            if (user.isPresent()) {
                send(user.get(), false);
                requireSuccess(user.get());
            }
            ping();
            applySettings();
            return true;
        }
        List<HandshakeCall> identification = expected == null
                ? List.of(HandshakeCall.VERSION, HandshakeCall.ALIVE_SINCE, HandshakeCall.DEFAULT_CATALOG)
                : List.of(HandshakeCall.VERSION, HandshakeCall.ALIVE_SINCE);
        List<HandshakeCall> settings = expected == null ? List.of() : settingsFor(expected);
        boolean pipelineCall =
                mayPipelineCall && settings.size() == metaConf.size() && isSafeToPipeline(call, expected);
        List<HandshakeCall> batch = new ArrayList<>(user.stream().toList());
        batch.addAll(identification);
        batch.addAll(settings);
        send(batch, pipelineCall);
        if (pipelineCall) {
            connection.send(call.operation().name(), call.bytes(), false, deadline, scratch);
        }

        if (user.isPresent()) {
            requireSuccess(user.get());
        }
        receive(identification);
        Object unused = valueOf(HandshakeCall.VERSION);
        boolean recognised = expected != null && connection.servers.isKnownServer(this, expected);
        if (!settings.isEmpty() && !recognised) {
            return false;
        }
        for (HandshakeCall setting : settings) {
            requireSuccess(setting);
        }
        if (expected == null) {
            applySettings();
        }
        return true;
    }

    private static boolean fitSocketBuffers(List<String> groups, Map<String, String> metaConf) {
        return Stream.concat(groups.stream(), metaConf.values().stream())
                        .mapToInt(text -> text.length() + Integer.BYTES)
                        .sum()
                <= MAX_ECHOED_LENGTH;
    }

    /**
     * True if the call is safe to send before the handshake's replies are read. It may then run without its user, or on
     * an unexpected kind of server, which a partition expression can crash.
     */
    private static boolean isSafeToPipeline(ByteCall call, @Nullable Abilities expected) {
        AssumedServer assumed = call.destination().assumed();
        return call.operation().kind() == Kind.READ
                && call.operation().is(Trait.RESENDABLE)
                && call.size() <= Bytes.CHUNK
                && call.expressionFormats().isEmpty()
                && (assumed == null || (expected != null && assumed.matches(expected)));
    }

    private void applySettings() throws TException {
        if (!connection.identity.metaConf().isEmpty()) {
            for (HandshakeCall setting : settingsFor(connection.servers.of(connection, () -> this))) {
                send(setting, false);
                requireSuccess(setting);
            }
        }
    }

    private List<HandshakeCall> settingsFor(Abilities server) {
        List<HandshakeCall> settings = new ArrayList<>();
        connection.identity.metaConf().forEach((key, value) -> {
            String serverKey = server.has(Feature.CATALOGS)
                    ? key
                    : "hive.metastore." + HiveProperties.bareName(key).orElseThrow();
            settings.add(HandshakeCall.of(new setMetaConf_args(serverKey, value)));
        });
        return settings;
    }

    void ping() throws TException {
        connection.handshakeResults.remove(HandshakeCall.VERSION);
        Object unused = valueOf(HandshakeCall.VERSION);
    }

    boolean allowsPipelining() {
        return connection.servers.settings.layers().allowsPipelining();
    }

    /**
     * Sends calls whose results may be needed next as one batch. Without pipelining, each is sent when it is needed.
     */
    void prefetch(List<HandshakeCall> requests) throws TException {
        if (allowsPipelining()) {
            List<HandshakeCall> uncached = requests.stream()
                    .filter(request -> !connection.handshakeResults.containsKey(request))
                    .toList();
            send(uncached, false);
            receive(uncached);
        }
    }

    /** Returns the call's value, or null if it has none or the server lacks the method. */
    @Nullable
    Object valueOf(HandshakeCall request) throws TException {
        HandshakeCall.Result result = resultOf(request);
        if (result.failure() != null) {
            requireUnknownMethod(result.failure());
        }
        return result.value();
    }

    /** True if the server has the probe's method. An internal error proves that as well as a result does. */
    boolean hasMethod(HandshakeCall probe) throws TException {
        TApplicationException failure = resultOf(probe).failure();
        if (failure == null || failure.getType() == TApplicationException.INTERNAL_ERROR) {
            return true;
        }
        requireUnknownMethod(failure);
        return false;
    }

    HandshakeCall.Result resultOf(HandshakeCall request) throws TException {
        HandshakeCall.Result result = connection.handshakeResults.get(request);
        if (result == null) {
            send(request, false);
            result = receive(request);
        }
        return result;
    }

    private void send(List<HandshakeCall> requests, boolean more) throws TException {
        for (int i = 0; i < requests.size(); i++) {
            send(requests.get(i), more || i + 1 < requests.size());
        }
    }

    private void send(HandshakeCall request, boolean more) throws TException {
        connection.send(request.method(), Structs.encode(request.arguments(), scratch), more, deadline, scratch);
    }

    private void receive(List<HandshakeCall> requests) throws TException {
        for (HandshakeCall request : requests) {
            HandshakeCall.Result unused = receive(request);
        }
    }

    private HandshakeCall.Result receive(HandshakeCall request) throws TException {
        HandshakeCall.Result result;
        try {
            Bytes reply = connection.receive(request.method(), deadline, false, scratch);
            result = new HandshakeCall.Result(request.wantsValue() ? field(request, reply, 0) : null, null);
        } catch (TApplicationException e) {
            result = new HandshakeCall.Result(null, e);
        }
        connection.handshakeResults.put(request, result);
        return result;
    }

    /** Reads the reply to {@code set_ugi} or {@code setMetaConf}, and throws the server's error if there is one. */
    private void requireSuccess(HandshakeCall request) throws TException {
        Bytes reply = connection.receive(request.method(), deadline, false, scratch);
        if (field(request, reply, 1) instanceof MetaException refusal) {
            throw refusal;
        }
    }

    /**
     * Reads a field of the result by reflection. The first use of Thrift's own accessors on any result loads a class for
     * every method of the metastore, some 570, which the first call of a process should not wait for.
     */
    private static @Nullable Object field(HandshakeCall request, Bytes reply, int id) throws TException {
        TBase<?, ?> struct = Structs.decode(reply, Shape.named(request.method() + "_result"));
        TFieldIdEnum field = struct.fieldForId(id);
        if (field == null) {
            return null;
        }
        try {
            Field member = struct.getClass().getDeclaredField(field.getFieldName());
            member.setAccessible(true);
            // Only Thrift knows whether a number is set.
            return member.getType().isPrimitive() ? Structs.get(struct, id) : member.get(struct);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(struct.getClass() + " is not a generated Thrift struct", e);
        }
    }

    private static void requireUnknownMethod(TApplicationException failure) throws BackendConnection.FailedException {
        if (failure.getType() != TApplicationException.UNKNOWN_METHOD) {
            throw new BackendConnection.FailedException(String.valueOf(failure.getMessage()), false, failure);
        }
    }
}
