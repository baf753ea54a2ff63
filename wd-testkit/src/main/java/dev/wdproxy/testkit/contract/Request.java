package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.testkit.contract.Value.Struct;
import dev.wdproxy.testkit.sample.Samples;

/** One call to send, and the database and table that it names. */
record Request(Operation operation, Samples names, Struct arguments) {
    Request with(Struct other) {
        return new Request(operation, names, other);
    }

    @Override
    public String toString() {
        return "`" + operation + "`" + (names.equals(Traffic.BYSTANDER) ? " of another database" : "");
    }
}
