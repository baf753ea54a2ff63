package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.Account;
import dev.wdproxy.runtime.memory.MemoryCounter;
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
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private static final int SMALL = 2048;
    private static final int INDEX_SIZE = 256;

    private final Operation operation;
    private final Bytes bytes;
    private final Scratch scratch;

    /** The call's first target. Unqualified table names in a listing belong to its database. */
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
        return value(scratch.memory());
    }

    /** Frees the call's memory, and decodes the result for a caller who keeps it, on a long-lived account. */
    public @Nullable Object finalValue(Account longLived) throws TException {
        // Close first, or decoding could wait for memory that this call itself holds.
        scratch.memory().close();
        try {
            return value(longLived);
        } finally {
            longLived.trim();
        }
    }

    private @Nullable Object value(Account memory) throws TException {
        return operation.result().field(0) == null
                ? null
                : Structs.get(DecodedObjects.decode(bytes, operation.result(), memory), 0);
    }

    @Override
    public Snapshot snapshot() throws TException {
        return new ByteSnapshot(operation.result(), bytes, scratch);
    }

    @Override
    public RawStruct raw() throws TException {
        // Plugins accumulate replies in this form, so charge for each. A large reply's buffer is already charged.
        long size = INDEX_SIZE + (bytes.isSmall() ? bytes.size() : 0);
        scratch.memory().acquire(size);
        scratch.memory().releaseWhenCollected(bytes, size);
        return ByteStruct.of(bytes, scratch);
    }

    @Override
    public List<Target> targets() throws TException {
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            NameCollector collected = NameCollector.ofReply(counter);
            NameWalker.walk(bytes, operation.result(), collected, scratch);
            List<Target> targets = collected.targets(scope);
            counter.transferAllIfLarge(targets);
            return targets;
        }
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
        BatchMapper<T> batches = new BatchMapper<>(type, batchSize, key, mapper, scratch);
        Bytes inSlices = PartitionSpecs.splitFor(type, bytes, operation.result(), scratch);
        return with(StructWalker.eachList(inSlices, operation.result(), type, batches::rewrite, scratch));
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
        CachingFilter cached = new CachingFilter(visible);
        if (bytes.size() <= SMALL && cached.allPass(targets())) {
            return this;
        }
        // The first pass finds the hidden rows and copies only what surrounds the rows, since most replies hide
        // nothing.
        BitSet hidden = new BitSet();
        int[] tested = {0};
        ByteReply rest = with(Rows.rewrite(bytes, operation.result(), scratch, (list, row, out) -> {
            hidden.set(tested[0]++, !cached.allPass(targetsOf(list, row)));
            return 0;
        }));
        if (!cached.allPass(rest.targets())) {
            throw new CallRefusedException("the answer refers to an object that is not mapped");
        }
        if (hidden.isEmpty()) {
            return this;
        }
        int[] copied = {0};
        return with(Rows.rewrite(bytes, operation.result(), scratch, (list, row, out) -> {
            if (hidden.get(copied[0]++)) {
                return writePlaceholder(list, row, out);
            }
            row.copyTo(out);
            return 1;
        }));
    }

    private int writePlaceholder(Field list, Bytes row, Output out) throws TException {
        Shape event = Shape.of(NotificationEvent.class);
        if (list.type().innerStruct() != event) {
            return 0;
        }
        NotificationEvent hidden = (NotificationEvent) DecodedObjects.decode(row, event, scratch);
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
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            NameCollector collected = NameCollector.ofReply(counter);
            NameWalker.walkElement(row, list, collected, scratch);
            return collected.targets(scope);
        }
    }

    private ByteReply with(Bytes changed) {
        return changed == bytes ? this : new ByteReply(operation, changed, scope, scratch);
    }

    /** Caches a filter's recent results. Rows name the same objects repeatedly, and a filter may make a side call. */
    private static final class CachingFilter {
        private static final int MAX_ENTRIES = 256;

        private final Filter<Target> filter;
        private final Map<Target, Boolean> known = new HashMap<>();

        CachingFilter(Filter<Target> filter) {
            this.filter = filter;
        }

        boolean allPass(List<Target> targets) throws TException {
            for (Target target : targets) {
                Boolean passes = known.get(target);
                if (passes == null) {
                    if (known.size() == MAX_ENTRIES) {
                        known.clear();
                    }
                    passes = filter.keeps(target);
                    known.put(target, passes);
                }
                if (!passes) {
                    return false;
                }
            }
            return true;
        }
    }
}
