package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.support.name.MarkedName;
import org.apache.thrift.TException;

/** Renames databases, and keeps any {@code @catalog#} prefix. */
final class Renamer implements NameVisitor {
    private final Mapper<String, String> names;

    // Caches the last result, because a large reply repeats one database many times.
    private String lastText = "";
    private String lastResult = "";

    Renamer(Mapper<String, String> names) {
        this.names = names;
    }

    @Override
    public String name(Role role, Field field, String text) throws TException {
        if (role != Role.DATABASE) {
            return text;
        }
        if (!text.equals(lastText)) {
            lastResult = rename(text);
            lastText = text;
        }
        return lastResult;
    }

    private String rename(String text) throws TException {
        MarkedName marked = MarkedName.parse(text);
        String name = marked.name();
        if (name == null || name.isEmpty()) {
            return text;
        }
        String renamed = requireNonNull(names.apply(name), "a database was renamed to null");
        return renamed.equals(name) ? text : marked.withName(renamed).toString();
    }
}
