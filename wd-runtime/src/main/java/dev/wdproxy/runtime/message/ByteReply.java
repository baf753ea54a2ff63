package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Snapshot;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/** A reply, kept as the bytes of its result struct. */
public final class ByteReply implements Reply {
    private static final String HIDDEN_EVENT = "HIDDEN";

    private final Operation operation;
    private final Bytes bytes;
    private final Scratch scratch;

    /** The call's subject, whose database the bare table names of a listing belong to. */
    private final @Nullable Target scope;

    ByteReply(Operation operation, Bytes bytes, @Nullable Target scope, Scratch scratch) {
        this.operation = operation;
        this.bytes = bytes;
        this.scope = scope;
        this.scratch = scratch;
    }

    public Bytes bytes() {
        return bytes;
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public long size() {
        return bytes.size();
    }

    @Override
    public @Nullable Object value() throws TException {
        return operation.result().field(0) == null ? null : Structs.get(Structs.decode(bytes, operation.result()), 0);
    }

    @Override
    public Snapshot snapshot() throws TException {
        return new ByteSnapshot(operation.result(), bytes);
    }

    @Override
    public RawStruct raw() throws TException {
        return ByteStruct.of(bytes, scratch);
    }

    @Override
    public List<Target> targets() throws TException {
        Survey survey = Survey.ofReply();
        NameWalker.walk(bytes, operation.result(), survey, scratch);
        return survey.targets(scope);
    }

    @Override
    public <T extends TBase<T, ?>> List<T> find(Class<T> type) throws TException {
        return StructWalker.find(bytes, operation.result(), type, scratch);
    }

    @Override
    public <T extends TBase<T, ?>> Reply map(Class<T> type, Mapper<T, T> mapper) throws TException {
        return with(StructWalker.map(bytes, operation.result(), type, mapper, scratch));
    }

    @Override
    public <T extends TBase<T, F>, F extends TFieldIdEnum> Reply mapHaving(
            Class<T> type, Set<F> fields, Mapper<T, T> mapper) throws TException {
        return with(StructWalker.mapHaving(bytes, operation.result(), type, fields, mapper, scratch));
    }

    @Override
    public <T extends TBase<T, ?>> Reply filter(Class<T> type, Filter<T> filter) throws TException {
        return with(StructWalker.filter(bytes, operation.result(), type, filter, scratch));
    }

    @Override
    public <T extends TBase<T, ?>> Reply mapLists(
            Class<T> type, int batchSize, Function<T, ?> key, Mapper<List<T>, List<T>> mapper) throws TException {
        Batches<T> batches = new Batches<>(type, batchSize, key, mapper, scratch);
        return with(StructWalker.eachList(bytes, operation.result(), type, batches::rewrite, scratch));
    }

    @Override
    public Reply renameDatabases(Mapper<String, String> names) throws TException {
        if (!operation.result().leadsToNames()) {
            return this;
        }
        Bytes renamed = NameWalker.walk(bytes, operation.result(), new Renamer(names), scratch);
        Target renamedScope = scope == null
                ? null
                : new Target(scope.catalog(), names.apply(scope.database()), scope.table(), scope.isWritten());
        return new ByteReply(operation, renamed, renamedScope, scratch);
    }

    @Override
    public Reply retain(Filter<Target> visible) throws TException {
        if (!operation.result().leadsToNames()) {
            return this;
        }
        Set<Target> hidden = new HashSet<>();
        for (Target target : targets()) {
            if (!visible.keeps(target)) {
                hidden.add(target);
            }
        }
        if (hidden.isEmpty()) {
            return this;
        }
        Reply kept = with(Rows.rewrite(bytes, operation.result(), scratch, (list, row, out) -> {
            if (targetsOf(list, row).stream().anyMatch(hidden::contains)) {
                return writePlaceholder(list, row, out);
            }
            row.copyTo(out);
            return 1;
        }));
        if (kept.targets().stream().anyMatch(hidden::contains)) {
            throw new CallRefusedException("the answer refers to an object that is not mapped");
        }
        return kept;
    }

    private int writePlaceholder(Field list, Bytes row, Output out) throws TException {
        Shape event = Shape.of(NotificationEvent.class);
        if (list.type().innerStruct() != event) {
            return 0;
        }
        NotificationEvent hidden = (NotificationEvent) Structs.decode(row, event);
        NotificationEvent placeholder =
                new NotificationEvent(hidden.getEventId(), hidden.getEventTime(), HIDDEN_EVENT, "{}");
        placeholder.setMessageFormat("json-0.2");
        Structs.encode(placeholder, scratch).copyTo(out);
        return 1;
    }

    @Override
    public Reply expandDatabases(Mapper<String, List<String>> names) throws TException {
        return with(Rows.rewrite(bytes, operation.result(), scratch, (list, row, out) -> {
            List<Target> named = targetsOf(list, row);
            if (named.isEmpty()) {
                row.copyTo(out);
                return 1;
            }
            String own = named.get(0).database();
            List<String> listedAs = names.apply(own);
            for (Target other : named) {
                if (listedAs.isEmpty()
                        || (!other.database().equals(own)
                                && names.apply(other.database()).isEmpty())) {
                    return 0;
                }
            }
            for (String name : listedAs) {
                Renamer renamer = new Renamer(database ->
                        database.equals(own) ? name : names.apply(database).get(0));
                NameWalker.walkElement(row, list, renamer, scratch).copyTo(out);
            }
            return listedAs.size();
        }));
    }

    @Override
    public Reply append(List<Reply> others) throws TException {
        List<Bytes> results = new ArrayList<>(List.of(bytes));
        for (Reply other : others) {
            if (!other.operation().equals(operation)) {
                throw new IllegalArgumentException(other.operation() + " cannot be appended to " + operation);
            }
            results.add(((ByteReply) other).bytes);
        }
        return others.isEmpty() ? this : with(Rows.concatenate(results, operation.result(), scratch));
    }

    private List<Target> targetsOf(Field list, Bytes row) throws TException {
        Survey survey = Survey.ofReply();
        NameWalker.walkElement(row, list, survey, scratch);
        return survey.targets(scope);
    }

    private ByteReply with(Bytes changed) {
        return changed == bytes ? this : new ByteReply(operation, changed, scope, scratch);
    }
}
