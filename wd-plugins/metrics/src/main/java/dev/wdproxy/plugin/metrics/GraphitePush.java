package dev.wdproxy.plugin.metrics;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.wdproxy.spi.metrics.Counter;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends every series to Graphite in its plaintext protocol, over a new connection each time. The client library's own
 * bridge has no prefix, and waits for ever on a server that has stopped reading.
 */
final class GraphitePush implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(GraphitePush.class);
    private static final Pattern UNFIT_FOR_A_PATH = Pattern.compile("[^A-Za-z0-9_-]");

    private final GraphiteKeys keys;
    private final Readings readings;
    private final Counter failures;
    private volatile boolean failing;

    GraphitePush(GraphiteKeys keys, Readings readings, Counter failures) {
        this.keys = keys;
        this.readings = readings;
        this.failures = failures;
    }

    @Override
    public void run() {
        try {
            send(US_ASCII.encode(lines()));
            if (failing) {
                LOG.info("Graphite at {}:{} takes metrics again", keys.host(), keys.port());
            }
            failing = false;
        } catch (IOException e) {
            // An interrupt means that wd is stopping.
            if (!failing && !Thread.currentThread().isInterrupted()) {
                LOG.warn("Cannot push to Graphite at {}:{}: {}", keys.host(), keys.port(), e.getMessage());
            }
            failing = true;
            failures.increment();
        }
    }

    private String lines() {
        String prefix = keys.prefix().isEmpty() || keys.prefix().endsWith(".") ? keys.prefix() : keys.prefix() + ".";
        long now = Instant.now().getEpochSecond();
        StringBuilder lines = new StringBuilder();
        for (MetricFamilySamples family : readings.take()) {
            for (Sample sample : family.samples) {
                if (Double.isFinite(sample.value)) {
                    appendPath(lines.append(prefix), sample);
                    lines.append(' ').append(BigDecimal.valueOf(sample.value).toPlainString());
                    lines.append(' ').append(now).append('\n');
                }
            }
        }
        return lines.toString();
    }

    private static void appendPath(StringBuilder line, Sample sample) {
        line.append(sample.name);
        for (int i = 0; i < sample.labelNames.size(); i++) {
            String value = sample.labelValues.get(i);
            line.append('.').append(sample.labelNames.get(i)).append('.');
            line.append(value.isEmpty() ? "_" : UNFIT_FOR_A_PATH.matcher(value).replaceAll("_"));
        }
    }

    private void send(ByteBuffer lines) throws IOException {
        InetSocketAddress address = new InetSocketAddress(keys.host(), keys.port());
        if (address.isUnresolved()) {
            throw new UnknownHostException("the host is unknown");
        }
        long deadline = System.nanoTime() + keys.timeout().toNanos();
        try (SocketChannel channel = SocketChannel.open();
                Selector selector = Selector.open()) {
            SelectionKey key = channel.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
            channel.connect(address);
            while (!channel.finishConnect()) {
                await(selector, deadline);
            }
            key.interestOps(SelectionKey.OP_WRITE);
            while (lines.hasRemaining()) {
                if (channel.write(lines) == 0) {
                    await(selector, deadline);
                }
            }
        }
    }

    private static void await(Selector selector, long deadline) throws IOException {
        long millis = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
        if (millis <= 0 || Thread.currentThread().isInterrupted()) {
            throw new SocketTimeoutException("it did not take the metrics within graphite.timeout");
        }
        selector.select(millis);
        selector.selectedKeys().clear();
    }
}
