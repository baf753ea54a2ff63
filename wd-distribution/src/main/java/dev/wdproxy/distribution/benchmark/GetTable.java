package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** Small calls, back to back: the cost of a call. */
final class GetTable implements Workload {
    private static final int CONNECTIONS = 8;

    @Override
    public String name() {
        return "get-table";
    }

    @Override
    public String title() {
        return "get_table_req on " + CONNECTIONS + " connections";
    }

    @Override
    public Unit unit() {
        return Unit.CALLS_A_SECOND;
    }

    @Override
    public Work run(Endpoint endpoint, Duration duration) throws Exception {
        long start = System.nanoTime();
        Callable<Long> connection = () -> callUntil(start + duration.toNanos(), endpoint);
        long calls = Parallel.run(Collections.nCopies(CONNECTIONS, connection)).stream()
                .mapToLong(Long::longValue)
                .sum();
        return new Work(calls, Duration.ofNanos(System.nanoTime() - start));
    }

    private static long callUntil(long deadline, Endpoint endpoint) throws TException {
        GetTableRequest request = new GetTableRequest(endpoint.database(), Catalog.TABLE);
        Table expected = Catalog.table(endpoint.database());
        long calls = 0;
        try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
            do {
                Table table = client.get_table_req(request).getTable();
                checkState(expected.equals(table), "Expected %s, got %s", expected, table);
                calls++;
            } while (System.nanoTime() - deadline < 0);
        }
        return calls;
    }
}
