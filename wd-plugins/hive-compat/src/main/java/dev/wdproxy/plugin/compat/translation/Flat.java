package dev.wdproxy.plugin.compat.translation;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import java.util.List;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Turns a method that takes one request struct into an older one that takes its fields as arguments. They move as
 * bytes, and so does the answer. Every field of the request must be passed, refused or left, so that one which a later
 * Hive adds cannot be lost unnoticed.
 */
public record Flat(String method, List<String> passed, List<String> refused, List<String> left) implements Translation {
    /** Flat methods list nothing when their limit is absent, and requests list all. */
    private static final short NO_LIMIT = -1;

    /** Passes these fields as the method's arguments, in order. The request's catalog goes with its database. */
    public static Flat flat(String method, String... fields) {
        return new Flat(method, List.of(fields), List.of(), List.of());
    }

    /** Fields that the older method cannot honour. */
    public Flat refusing(String... fields) {
        return new Flat(method, passed, concat(refused, fields), left);
    }

    /** Fields that do not change what an older server does, or that another rule has dealt with. */
    public Flat leaving(String... fields) {
        return new Flat(method, passed, refused, concat(left, fields));
    }

    private static List<String> concat(List<String> first, String[] more) {
        return Stream.concat(first.stream(), Stream.of(more)).toList();
    }

    @Override
    public Reply apply(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        requireAccounted(request.shape());
        server.refuseIfUsed(request, refused.toArray(String[]::new));
        @Nullable Object[] arguments = new Object[passed.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = argument(request, passed.get(i));
        }
        return answer(call, server.send(call, method, arguments));
    }

    private void requireAccounted(Shape request) {
        for (Field field : request.fields()) {
            String name = field.name();
            if (field.role() != Role.CATALOG
                    && !passed.contains(name)
                    && !refused.contains(name)
                    && !left.contains(name)) {
                throw new IllegalStateException("nothing says what becomes of " + name + " in " + request);
            }
        }
    }

    private static @Nullable Object argument(Fields request, String name) throws TException {
        Field field = request.field(name);
        if (field.role() == Role.DATABASE) {
            return request.markedDatabase(name);
        }
        if (field.type().wire() == TType.I16 && !request.has(name)) {
            return NO_LIMIT;
        }
        return request.move(name);
    }

    /** Another method's answer as this call's: as it is, or as the first field of the response that wraps it. */
    public static Reply answer(Call call, Reply other) throws TException {
        Field wanted = call.operation().result().field(0);
        Field given = other.operation().result().field(0);
        if (wanted == null) {
            return call.reply(null);
        }
        RawStruct result = other.raw();
        if (given == null) {
            return call.replyWith(result.blank().with(0, result.blank()));
        }
        byte type = given.type().wire();
        boolean fits = wanted.type().wire() == type
                && wanted.type().innerStruct() == given.type().innerStruct();
        if (fits || !result.has(0, type)) {
            return call.replyWith(result);
        }
        return call.replyWith(result.blank().with(0, result.blank().with(1, type, result, 0)));
    }
}
