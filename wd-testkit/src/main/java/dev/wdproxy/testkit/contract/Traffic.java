package dev.wdproxy.testkit.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.message.Structs;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.contract.Value.Struct;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;

/** The generated calls and results of one check, as the author has prepared them. Safe on any thread. */
final class Traffic {
    static final Samples BYSTANDER = new Samples("bystander_db", "bystander_table");

    /** Reads come first, since a write may change how later calls are served. One-way calls have no outcome to compare. */
    private static final List<Operation> OPERATIONS = Operations.all().stream()
            .filter(operation -> !operation.is(Trait.ONEWAY))
            .sorted(Comparator.comparing(Operation::kind))
            .toList();

    private final PluginContract contract;
    private final Samples aim;
    private final Map<Struct, Struct> prepared = new ConcurrentHashMap<>();
    private final Map<List<Object>, Struct> results = new ConcurrentHashMap<>();

    Traffic(PluginContract contract) {
        this.contract = contract;
        aim = new Samples(contract.database(), contract.table());
    }

    /** For each operation, a call that names the author's table, and then one that names a bystander. */
    List<Request> requests() {
        return OPERATIONS.stream()
                .flatMap(operation -> Stream.of(request(operation, aim), request(operation, BYSTANDER)))
                .toList();
    }

    /** For each operation, a call that names the author's table. */
    List<Request> aimed() {
        return OPERATIONS.stream().map(operation -> request(operation, aim)).toList();
    }

    List<Request> oneWay() {
        return Operations.all().stream()
                .filter(operation -> operation.is(Trait.ONEWAY))
                .map(operation -> request(operation, aim))
                .toList();
    }

    Request underAlias(Request aimed) {
        return request(aimed.operation(), new Samples(Alias.NAME, aim.table()));
    }

    private Request request(Operation operation, Samples names) {
        return new Request(operation, names, prepared(names.arguments(operation), operation.arguments()));
    }

    /** An answer about the table that the call named. */
    Struct result(SampleMetastore.Received call) {
        boolean isBystanders = new String(call.arguments(), ISO_8859_1).contains(BYSTANDER.database());
        return result(call.operation(), isBystanders ? BYSTANDER : aim);
    }

    Struct result(Operation operation, Samples names) {
        return results.computeIfAbsent(
                List.of(operation, names), key -> prepared(names.result(operation), operation.result()));
    }

    private Struct prepared(byte[] sample, Shape shape) {
        return Struct.of(sample, shape).mapStructs(struct -> prepared.computeIfAbsent(struct, this::prepare));
    }

    private Struct prepare(Struct struct) {
        Shape shape = requireNonNull(struct.shape());
        if (shape.type().isEmpty()) {
            return struct;
        }
        try {
            TBase<?, ?> decoded = Structs.decode(Bytes.of(struct.bytes()), shape);
            TBase<?, ?> before = decoded.deepCopy();
            contract.prepare(decoded);
            return decoded.equals(before) ? struct : Struct.of(new TSerializer().serialize(decoded), shape);
        } catch (TException e) {
            throw new IllegalStateException("a sample of " + shape + " cannot be prepared: " + e.getMessage(), e);
        }
    }
}
