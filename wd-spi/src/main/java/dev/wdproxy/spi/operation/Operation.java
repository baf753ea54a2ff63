package dev.wdproxy.spi.operation;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One Thrift method of the metastore, as described in the {@linkplain Operations table of operations}. There is one
 * instance for each method, and it is safe to use on any thread.
 */
public final class Operation {
    private final int index;
    private final String name;
    private final Action action;
    private final Kind kind;
    private final Scope scope;
    private final HiveVersion since;
    private final HiveVersion until;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    // Found on first use: most processes see a tenth of the methods, and each shape loads Hive's classes.
    private volatile @Nullable Shape arguments;
    private volatile @Nullable Shape result;

    Operation(int index, List<String> row) {
        this.index = index;
        name = row.get(0);
        action = Action.valueOf(row.get(1));
        kind = Kind.valueOf(row.get(2).toUpperCase(Locale.ROOT));
        scope = row.size() > 5 ? Scope.valueOf(row.get(5).toUpperCase(Locale.ROOT)) : Scope.LIVE;
        String versions = row.get(3);
        int dots = versions.indexOf("..");
        since = HiveVersion.parse(versions.substring(0, dots));
        until = versions.endsWith("..") ? HiveVersion.V4_2 : HiveVersion.parse(versions.substring(dots + 2));
        if (!row.get(4).equals("-")) {
            for (String trait : row.get(4).split(",", -1)) {
                traits.add(Trait.valueOf(trait.toUpperCase(Locale.ROOT)));
            }
        }
    }

    /** Its position in {@link Operations#all()}, for use as an array index. It may change between releases of wd. */
    public int index() {
        return index;
    }

    /** The method's name on the wire. */
    public String name() {
        return name;
    }

    public Action action() {
        return action;
    }

    public Kind kind() {
        return kind;
    }

    public Scope scope() {
        return scope;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public boolean existsIn(HiveVersion version) {
        return version.isAtLeast(since) && until.isAtLeast(version);
    }

    /** The struct that holds the arguments. */
    public Shape arguments() {
        Shape shape = arguments;
        if (shape == null) {
            shape = Shapes.named(name + "_args");
            arguments = shape;
        }
        return shape;
    }

    /**
     * The struct that holds the return value in field 0, or a declared exception in another field. For a one-way call
     * it has no fields.
     */
    public Shape result() {
        Shape shape = result;
        if (shape == null) {
            shape = Shapes.named(is(Trait.ONEWAY) ? "no_result" : name + "_result");
            result = shape;
        }
        return shape;
    }

    /** True if the method declares this exception, so that it can be sent to a client. */
    public boolean declares(Class<? extends TException> exception) {
        return result().contains(exception);
    }

    /** Returns the index. Plugins look operations up on every call, and this is faster than the identity hash. */
    @Override
    public int hashCode() {
        return index;
    }

    @Override
    public String toString() {
        return name;
    }
}
