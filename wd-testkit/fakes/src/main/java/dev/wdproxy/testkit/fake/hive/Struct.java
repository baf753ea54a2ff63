package dev.wdproxy.testkit.fake.hive;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/** Any generated struct, by field name. Hive's six kinds of constraint, and of statistics, share no type. */
record Struct(TBase<?, ?> value) {
    /** Null if the field is unset, or the struct has none of that name. */
    @Nullable
    Object get(String name) {
        return field(name).filter(fields()::isSet).map(fields()::getFieldValue).orElse(null);
    }

    @Nullable
    String text(String name) {
        return (String) get(name);
    }

    void set(String name, @Nullable Object content) {
        fields().setFieldValue(field(name).orElseThrow(), content);
    }

    private Optional<TFieldIdEnum> field(String name) {
        // These structs number their fields from 1, without gaps.
        return IntStream.iterate(1, id -> id + 1)
                .mapToObj(fields()::fieldForId)
                .takeWhile(Objects::nonNull)
                .filter(field -> field.getFieldName().equals(name))
                .findFirst();
    }

    @SuppressWarnings("unchecked") // The struct is only given its own field constants.
    private TBase<?, TFieldIdEnum> fields() {
        return (TBase<?, TFieldIdEnum>) value;
    }
}
