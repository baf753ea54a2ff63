package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.testkit.contract.Value.Struct;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.meta_data.FieldMetaData;
import org.jspecify.annotations.Nullable;

/** No call makes the plugin throw by accident. Thrift lets either side leave out nearly anything. */
final class BreakdownCheck {
    private final Rig rig;
    private final Client client;
    private final String blame;
    private final Findings findings;
    private final Set<Operation> reported = new HashSet<>();

    private BreakdownCheck(Rig rig, String plugin, Findings findings) throws TException {
        this.rig = rig;
        this.findings = findings;
        client = rig.client();
        blame = "plugin '" + plugin + "' ";
    }

    static void run(PluginContract contract, Findings findings) throws TException {
        Traffic traffic = new Traffic(contract);
        try (Rig rig = Rig.of(contract, traffic).install()) {
            new BreakdownCheck(rig, contract.plugin().name(), findings).tryAll(traffic);
        }
    }

    private void tryAll(Traffic traffic) {
        traffic.requests().forEach(request -> attempt(request, ""));
        List<Request> requests = traffic.aimed();
        for (Request request : requests) {
            Struct all = request.arguments();
            for (short absent : all.fields().keySet()) {
                attempt(request.with(all.keeping(id -> id != absent)), " without its argument " + all.nameOf(absent));
            }
            attempt(request.with(all.keeping(id -> false)), " without arguments");
            attempt(request.with(minimal(all)), " when its structs hold only names and required fields");
        }
        rig.answer(BreakdownCheck::minimal);
        requests.forEach(request -> attempt(request, " when the reply holds only names and required fields"));
        rig.answer(result -> result.keeping(id -> false));
        requests.forEach(request -> attempt(request, " when the metastore returns null"));
        for (Request oneWay : traffic.oneWay()) {
            client.call(oneWay);
            // A connection's calls run in order, so the answer to this one shows that the other has ended.
            client.call(requests.get(0));
            judge(oneWay.operation(), rig.probes.takeFailure(oneWay.operation()), "");
        }
    }

    private void attempt(Request request, String circumstance) {
        judge(request.operation(), client.call(request).failure(), circumstance);
    }

    private void judge(Operation operation, @Nullable TException failure, String circumstance) {
        if (failure instanceof ProxyException
                && String.valueOf(failure.getMessage()).startsWith(blame)
                && reported.add(operation)) {
            Throwable cause = failure.getCause();
            findings.add(
                    "breaks down in `" + operation + "`" + circumstance + ": "
                            + (cause == null ? "it gives no reply to this operation" : cause),
                    cause);
        }
    }

    private static Struct minimal(Struct message) {
        return message.mapFields(field -> field.map(
                value -> value instanceof Struct struct ? struct.keeping(id -> isNeeded(struct, id)) : value));
    }

    private static boolean isNeeded(Struct struct, short id) {
        Shape shape = requireNonNull(struct.shape());
        Field field = requireNonNull(shape.field(id));
        return shape.isUnion()
                || field.role() == Role.DATABASE
                || field.role() == Role.TABLE
                || (field.leadsToNames() && !shape.namesObjects())
                || shape.type().filter(type -> isRequired(type, id)).isPresent();
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static boolean isRequired(Class<?> type, short id) {
        Map<TFieldIdEnum, FieldMetaData> fields = FieldMetaData.getStructMetaDataMap((Class) type);
        return fields.entrySet().stream()
                .anyMatch(field -> field.getKey().getThriftFieldId() == id
                        && field.getValue().requirementType == TFieldRequirementType.REQUIRED);
    }
}
