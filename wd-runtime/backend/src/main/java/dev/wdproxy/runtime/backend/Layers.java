package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreLayer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.thrift.TException;

/**
 * How one metastore's connections are opened.
 *
 * @param layers from the socket up
 * @param asWd whether the metastore sees wd whoever calls, so that it is not told the user
 */
public record Layers(Dialer dialer, List<Layer> layers, boolean asWd) {
    /** A plugin's layer, and that plugin's class loader. */
    public record Layer(MetastoreLayer code, ClassLoader loader) {}

    /** Not by {@code equals}: a layer with equal settings may have read a new key, or use what the old chain closes. */
    boolean areSameAs(Layers other) {
        return dialer == other.dialer
                && asWd == other.asWd
                && layers.size() == other.layers.size()
                && IntStream.range(0, layers.size())
                        .allMatch(
                                i -> layers.get(i).code() == other.layers.get(i).code());
    }

    boolean allowPipelining() {
        return layers.stream().allMatch(layer -> layer.code().allowsPipelining());
    }

    /** The result is closed through its sockets. A layer's own close may wait for a blocked write to say goodbye. */
    Dialer.Connection open(
            Sockets sockets, MetastoreUris.Address address, long deadline, Caller caller, Watchdog watchdog)
            throws IOException, TException {
        Duration timeout = Duration.ofNanos(deadline - Watchdog.now());
        Dialer top = (server, patience) -> sockets.add(dialer.dial(server, patience));
        if (layers.isEmpty()) {
            return top.dial(address, timeout);
        }
        Watchdog.Watch watch = watchdog.watch(sockets::close);
        watch.until(deadline);
        for (Layer layer : layers) {
            top = stacked(layer, top, caller);
        }
        try {
            return top.dial(address, timeout);
        } catch (CallFailure e) {
            sockets.close();
            throw e.failure;
        } catch (IOException | RuntimeException e) {
            sockets.close();
            if (watch.hasExpired()) {
                throw new IOException("it did not finish the handshake in time", e);
            }
            throw e;
        } catch (Error e) {
            sockets.close();
            throw e;
        } finally {
            watch.end();
        }
    }

    private static Dialer stacked(Layer layer, Dialer below, Caller caller) {
        return (address, timeout) -> {
            ContextLoader scope = new ContextLoader(layer.loader());
            try (scope) {
                return layer.code().open(below, address, timeout, caller);
            } catch (TException e) {
                throw new CallFailure(e);
            }
        };
    }

    /** Carries what one layer threw through those above it. */
    private static final class CallFailure extends IOException {
        final TException failure;

        CallFailure(TException failure) {
            super(failure.getMessage(), failure);
            this.failure = failure;
        }
    }
}
