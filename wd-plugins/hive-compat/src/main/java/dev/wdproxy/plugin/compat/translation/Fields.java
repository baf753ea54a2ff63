package dev.wdproxy.plugin.compat.translation;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.support.name.MarkedName;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A struct's fields by name. Only those that are asked for get decoded, so the others keep all that is in them. */
public record Fields(Shape shape, RawStruct raw) {
    public static Fields arguments(Call call) throws TException {
        return new Fields(call.operation().arguments(), call.raw());
    }

    /** The struct that is a call's first argument. */
    public static Fields request(Call call) throws TException {
        Fields arguments = arguments(call);
        return arguments.struct(arguments.shape().fields().get(0).name());
    }

    /** A reply's result, whose answer is the field {@code success}. */
    public static Fields result(Reply reply) throws TException {
        return new Fields(reply.operation().result(), reply.raw());
    }

    /** The call with this struct as its first argument. */
    public Call asRequestOf(Call call) throws TException {
        return call.withArguments(call.operation(), call.raw().with(1, raw));
    }

    /** The reply that has this struct as its answer. */
    public Reply asAnswerTo(Call call) throws TException {
        return call.replyWith(raw.blank().with(0, raw));
    }

    public boolean has(String name) {
        Field field = field(name);
        return raw.has(field.id(), field.type().wire());
    }

    /** Whether a field asks for anything. Clients fill unused ones with false, 0, -1 or something empty. */
    public boolean uses(String name) throws TException {
        Field field = field(name);
        byte type = field.type().wire();
        return raw.read(field.id(), type, in -> switch (type) {
                    case TType.BOOL -> in.readBool();
                    case TType.I32 -> in.readI32() > 0;
                    case TType.I64 -> in.readI64() > 0;
                    case TType.STRING -> !in.readString().isEmpty();
                    case TType.LIST -> in.readListBegin().size > 0;
                    case TType.MAP -> in.readMapBegin().size > 0;
                    default -> true;
                })
                .orElse(false);
    }

    /** A nested struct; one without fields if it is absent. */
    public Fields struct(String name) throws TException {
        Field field = field(name);
        return new Fields(field.type().struct(), raw.struct(field.id()).orElseGet(raw::blank));
    }

    public <T> Optional<T> get(String name, Class<T> type) throws TException {
        Field field = field(name);
        return raw.read(field.id(), field.type().wire(), in -> type.cast(Values.read(field.type(), in)));
    }

    public @Nullable String text(String name) throws TException {
        return get(name, String.class).orElse(null);
    }

    /** A list; an empty one if it is absent. */
    public <T> List<T> list(String name, Class<T> element) throws TException {
        Object found = get(name, Object.class).orElse(List.of());
        return ((List<?>) found).stream().map(element::cast).toList();
    }

    /** One property of the environment context in a field. */
    public Optional<String> property(String context, String key) throws TException {
        return get(context, EnvironmentContext.class)
                .map(EnvironmentContext::getProperties)
                .map(properties -> properties.get(key));
    }

    /** The database in a field, as the flat methods take it: marked with this struct's catalog, if it has one. */
    public @Nullable String markedDatabase(String name) throws TException {
        String database = text(name);
        if (database == null || database.isEmpty() || MarkedName.isMarked(database)) {
            return database;
        }
        for (Field field : shape.fields()) {
            if (field.role() == Role.CATALOG && uses(field.name())) {
                return MarkedName.format(text(field.name()), database);
            }
        }
        return database;
    }

    /** Whether it has a catalog, in a field or as a database's mark. */
    boolean namesCatalog() throws TException {
        for (Field field : shape.fields()) {
            if (field.type().wire() == TType.STRING
                    && (field.role() == Role.CATALOG
                            ? uses(field.name())
                            : field.role() == Role.DATABASE
                                    && MarkedName.isMarked(String.valueOf(text(field.name()))))) {
                return true;
            }
        }
        return false;
    }

    /** A field's bytes, to be put into another struct. */
    public Moved move(String name) {
        return new Moved(raw, field(name));
    }

    /** With a field set to a Java value, another {@code Fields} or a {@link Moved} one. Null leaves it as it is. */
    public Fields with(String name, @Nullable Object value) throws TException {
        if (value == null) {
            return this;
        }
        Field field = field(name);
        byte type = field.type().wire();
        if (value instanceof Moved moved) {
            if (moved.field().type().wire() != type) {
                throw new IllegalArgumentException(moved.field().name() + " does not fit " + name + " in " + shape);
            }
            return new Fields(
                    shape,
                    raw.with(field.id(), type, moved.source(), moved.field().id()));
        }
        if (value instanceof Fields nested) {
            return new Fields(shape, raw.with(field.id(), nested.raw()));
        }
        return new Fields(shape, raw.with(field.id(), type, out -> Values.write(field.type(), value, out)));
    }

    /** A struct of another shape, as yet without fields. */
    public Fields blank(Shape other) {
        return new Fields(other, raw.blank());
    }

    Field field(String name) {
        for (Field field : shape.fields()) {
            if (field.name().equals(name)) {
                return field;
            }
        }
        throw new IllegalArgumentException(shape + " has no field " + name);
    }

    /** A field of some struct, which may be absent there. */
    public record Moved(RawStruct source, Field field) {}
}
