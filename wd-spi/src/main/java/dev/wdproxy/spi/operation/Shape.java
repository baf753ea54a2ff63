package dev.wdproxy.spi.operation;

import dev.wdproxy.spi.Advanced;
import dev.wdproxy.spi.Advanced.Audience;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.thrift.TBase;
import org.apache.thrift.TUnion;
import org.jspecify.annotations.Nullable;

/**
 * The schema of one Thrift struct: its fields and their roles. Only the table of operations creates it, and it is
 * immutable by the time a plugin sees it.
 */
public final class Shape {
    private final String name;
    private final @Nullable Class<?> type;
    private List<Field> fields = List.of();
    private @Nullable Field[] byId = new Field[0];
    private @Nullable Shape olderForm;
    private Class<?>[] reachable = {};
    private boolean namesObjects;
    private boolean leadsToNames;
    private boolean leadsToRoles;

    Shape(String name, @Nullable Class<?> type) {
        this.name = name;
        this.type = type;
    }

    /** The shape of one of Hive's generated structs. */
    public static Shape of(Class<? extends TBase<?, ?>> type) {
        return Shapes.of(type);
    }

    /**
     * The shape with this name, such as {@code Table} or {@code get_table_args}.
     *
     * @throws IllegalArgumentException if no version of Hive has it
     */
    public static Shape named(String name) {
        return Shapes.named(name);
    }

    void define(List<Field> definition, @Nullable Shape older) {
        fields = List.copyOf(definition);
        byId = new Field[fields.stream().mapToInt(Field::id).max().orElse(0) + 1];
        for (Field field : fields) {
            if (field.id() >= 0) {
                byId[field.id()] = field;
            }
            namesObjects |= field.role() != null && field.role().namesObjects();
        }
        olderForm = older;
    }

    /**
     * Runs after {@link #define}, because {@code Table} is recursive and so is defined only after the shapes nested in
     * it.
     */
    void link() {
        Set<Shape> shapes = new HashSet<>();
        collect(shapes);
        reachable = shapes.stream().flatMap(shape -> shape.type().stream()).toArray(Class<?>[]::new);
        leadsToNames = shapes.stream().anyMatch(Shape::namesObjects);
        leadsToRoles = shapes.stream().flatMap(shape -> shape.fields.stream()).anyMatch(field -> field.role() != null);
    }

    private void collect(Set<Shape> shapes) {
        if (shapes.add(this)) {
            for (Field field : fields) {
                Shape inner = field.type().innerStruct();
                if (inner != null) {
                    inner.collect(shapes);
                }
            }
        }
    }

    public String name() {
        return name;
    }

    /** Hive's class for this struct. It is empty for the few structs that Hive 4.1 lacks. */
    public Optional<Class<?>> type() {
        return Optional.ofNullable(type);
    }

    public List<Field> fields() {
        return fields;
    }

    /** The field with this id, or null if no known version of Hive has it. */
    public @Nullable Field field(int id) {
        if (id < 0) {
            return fields.stream().filter(field -> field.id() == id).findFirst().orElse(null);
        }
        return id < byId.length ? byId[id] : null;
    }

    /** The shape of this struct in Hive 2.3, if its fields had other ids there. Otherwise null. */
    @Advanced(Audience.TRANSLATOR)
    public @Nullable Shape olderForm() {
        return olderForm;
    }

    public boolean isUnion() {
        return type != null && TUnion.class.isAssignableFrom(type);
    }

    /** True if one of its direct fields names a database or table. */
    public boolean namesObjects() {
        return namesObjects;
    }

    /** True if any field, at any depth, names a database or table. */
    public boolean leadsToNames() {
        return leadsToNames;
    }

    /** True if any field, at any depth, has a {@link Role}. */
    public boolean leadsToRoles() {
        return leadsToRoles;
    }

    /** True if this is a struct of that class, or can contain one at any depth. */
    public boolean contains(Class<?> struct) {
        // There are few, and hashing a class is a call into the JVM.
        for (Class<?> candidate : reachable) {
            if (candidate == struct) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return name;
    }
}
