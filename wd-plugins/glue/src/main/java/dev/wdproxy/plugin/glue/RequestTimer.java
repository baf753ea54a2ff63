package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.metrics.Timer;
import java.time.Duration;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;

/** Records how long each request to one catalog took, whether or not it succeeded, as the AWS SDK measures it. */
record RequestTimer(Timer timer, String metastore, String endpoint) implements MetricPublisher {
    @Override
    public void publish(MetricCollection request) {
        for (String action : request.metricValues(CoreMetric.OPERATION_NAME)) {
            for (Duration elapsed : request.metricValues(CoreMetric.API_CALL_DURATION)) {
                timer.record(elapsed, metastore, endpoint, action);
            }
        }
    }

    @Override
    public void close() {}
}
