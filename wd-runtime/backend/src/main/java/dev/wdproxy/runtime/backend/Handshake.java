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
import org.jspecify.annotations.Nullable;

/**
 * The calls that wd makes on a connection for its own sake, all within one deadline. Where the layers allow it, several
 * go in one flight: all are sent before the first answer is read.
 */
record Handshake(BackendConnection connection, long deadline, Scratch scratch) {
    /** A server echoes groups and bad settings, and would stop reading if long ones filled the socket's buffers. */
    private static final int MOST_ECHOED = 4096;

    /**
     * Gives a new connection its identity. The first answer also shows that the server is not frozen. A read may go in
     * the same flight, which leaves the connection {@linkplain BackendConnection#isWaiting waiting}.
     *
     * @param expected the server that was last seen at this address
     * @return false if settings were named for that server and reached another; the connection must then be closed
     */
    boolean begin(ByteCall call, boolean offersCall, @Nullable Abilities expected) throws TException {
        List<String> groups = call.caller().groups();
        Map<String, String> metaConf = connection.identity.metaConf();
        Optional<Question> user = connection
                .identity
                .user()
                .filter(name -> !connection.servers.terms.layers().asWd())
                .map(name -> Question.of(new set_ugi_args(name, groups)));
        if (!pipelines() || !areShort(groups, metaConf)) {
            if (user.isPresent()) {
                send(user.get(), false);
                confirm(user.get());
            }
            ping();
            applySettings();
            return true;
        }
        List<Question> identification = expected == null
                ? List.of(Question.VERSION, Question.START, Question.DEFAULT_CATALOG)
                : List.of(Question.VERSION, Question.START);
        List<Question> settings = expected == null ? List.of() : settingsFor(expected);
        boolean withCall = offersCall && settings.size() == metaConf.size() && mayGoAlong(call, expected);
        List<Question> flight = new ArrayList<>(user.stream().toList());
        flight.addAll(identification);
        flight.addAll(settings);
        send(flight, withCall);
        if (withCall) {
            connection.send(call.operation().name(), call.bytes(), false, deadline, scratch);
        }

        if (user.isPresent()) {
            confirm(user.get());
        }
        hear(identification);
        Object unused = valueOf(Question.VERSION);
        boolean recognised = expected != null && connection.servers.recognises(this, expected);
        if (!settings.isEmpty() && !recognised) {
            return false;
        }
        for (Question setting : settings) {
            confirm(setting);
        }
        if (expected == null) {
            applySettings();
        }
        return true;
    }

    private static boolean areShort(List<String> groups, Map<String, String> metaConf) {
        return Stream.concat(groups.stream(), metaConf.values().stream())
                        .mapToInt(text -> text.length() + Integer.BYTES)
                        .sum()
                <= MOST_ECHOED;
    }

    /** It may run as nobody, or on another kind of server than it was made for, which an expression can crash. */
    private static boolean mayGoAlong(ByteCall call, @Nullable Abilities expected) {
        AssumedServer assumed = call.route().assumed();
        return call.operation().kind() == Kind.READ
                && call.operation().is(Trait.RESENDABLE)
                && call.size() <= Bytes.CHUNK
                && call.expressionFormats().isEmpty()
                && (assumed == null || (expected != null && assumed.holdsFor(expected)));
    }

    private void applySettings() throws TException {
        if (!connection.identity.metaConf().isEmpty()) {
            for (Question setting : settingsFor(connection.servers.of(connection, () -> this))) {
                send(setting, false);
                confirm(setting);
            }
        }
    }

    private List<Question> settingsFor(Abilities server) {
        List<Question> settings = new ArrayList<>();
        connection.identity.metaConf().forEach((key, value) -> {
            String known = server.has(Feature.CATALOGS)
                    ? key
                    : "hive.metastore." + HiveProperties.bareName(key).orElseThrow();
            settings.add(Question.of(new setMetaConf_args(known, value)));
        });
        return settings;
    }

    void ping() throws TException {
        connection.heard.remove(Question.VERSION);
        Object unused = valueOf(Question.VERSION);
    }

    boolean pipelines() {
        return connection.servers.terms.layers().allowPipelining();
    }

    /** Asks in one flight what may be needed next. Where that cannot be done, each is asked once it is needed. */
    void askAhead(List<Question> questions) throws TException {
        if (pipelines()) {
            List<Question> open = questions.stream()
                    .filter(question -> !connection.heard.containsKey(question))
                    .toList();
            send(open, false);
            hear(open);
        }
    }

    /** Null if there is none, or the server lacks the method. */
    @Nullable
    Object valueOf(Question question) throws TException {
        Question.Answer answer = answerTo(question);
        if (answer.failure() != null) {
            requireUnknownMethod(answer.failure());
        }
        return answer.value();
    }

    /** Whether the server has a method. That it fails on these arguments shows as much as an answer does. */
    boolean knows(Question probe) throws TException {
        TApplicationException failure = answerTo(probe).failure();
        if (failure == null || failure.getType() == TApplicationException.INTERNAL_ERROR) {
            return true;
        }
        requireUnknownMethod(failure);
        return false;
    }

    Question.Answer answerTo(Question question) throws TException {
        Question.Answer answer = connection.heard.get(question);
        if (answer == null) {
            send(question, false);
            answer = hear(question);
        }
        return answer;
    }

    private void send(List<Question> questions, boolean more) throws TException {
        for (int i = 0; i < questions.size(); i++) {
            send(questions.get(i), more || i + 1 < questions.size());
        }
    }

    private void send(Question question, boolean more) throws TException {
        connection.send(question.method(), Structs.encode(question.arguments(), scratch), more, deadline, scratch);
    }

    private void hear(List<Question> questions) throws TException {
        for (Question question : questions) {
            Question.Answer unused = hear(question);
        }
    }

    private Question.Answer hear(Question question) throws TException {
        Question.Answer answer;
        try {
            Bytes result = connection.receive(question.method(), deadline, false, scratch);
            answer = new Question.Answer(question.wantsValue() ? field(question, result, 0) : null, null);
        } catch (TApplicationException e) {
            answer = new Question.Answer(null, e);
        }
        connection.heard.put(question, answer);
        return answer;
    }

    /** Reads the answer to a call that sets something, and throws the server's refusal. */
    private void confirm(Question question) throws TException {
        Bytes result = connection.receive(question.method(), deadline, false, scratch);
        if (field(question, result, 1) instanceof MetaException refusal) {
            throw refusal;
        }
    }

    private static @Nullable Object field(Question question, Bytes result, int id) throws TException {
        TBase<?, ?> struct = Structs.decode(result, Shape.named(question.method() + "_result"));
        return Structs.get(struct, id);
    }

    private static void requireUnknownMethod(TApplicationException failure) throws BackendConnection.Broken {
        if (failure.getType() != TApplicationException.UNKNOWN_METHOD) {
            throw new BackendConnection.Broken(String.valueOf(failure.getMessage()), false, failure);
        }
    }
}
