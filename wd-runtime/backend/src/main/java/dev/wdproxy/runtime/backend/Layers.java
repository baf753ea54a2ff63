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
 * The dialer and transport layers (TLS, SASL, HTTP) with which one metastore's connections are opened.
 *
 * @param layers in order from the socket up
 * @param usesWdIdentity true if the metastore sees wd's identity whoever calls, so that wd sends no {@code set_ugi}
 */
public record Layers(Dialer dialer, List<Layer> layers, boolean usesWdIdentity) {
    /** A plugin's layer, and that plugin's class loader. */
    public record Layer(MetastoreLayer code, ClassLoader loader) {}

    /** Compares by identity: an equal layer may have read a new key, or use resources that the old chain closes. */
    boolean isSameAs(Layers other) {
        return dialer == other.dialer
                && usesWdIdentity == other.usesWdIdentity
                && layers.size() == other.layers.size()
                && IntStream.range(0, layers.size())
                        .allMatch(
                                i -> layers.get(i).code() == other.layers.get(i).code());
    }

    boolean allowsPipelining() {
        return layers.stream().allMatch(layer -> layer.code().allowsPipelining());
    }

    /**
     * Opens a connection through all layers. Close it through {@code sockets}: a layer's own close may wait for a
     * blocked write in order to send its closing message.
     */
    Dialer.Connection open(
            Sockets sockets, MetastoreUris.Address address, long deadline, Caller caller, Watchdog watchdog)
            throws IOException, TException {
        Duration timeout = Duration.ofNanos(deadline - Watchdog.now());
        Dialer top = (server, dialTimeout) -> sockets.add(dialer.dial(server, dialTimeout));
        if (layers.isEmpty()) {
            return top.dial(address, timeout);
        }
        Watchdog.Watch watch = watchdog.watch(sockets::close);
        watch.until(deadline);
        for (Layer layer : layers) {
            top = wrap(layer, top, caller);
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

    private static Dialer wrap(Layer layer, Dialer below, Caller caller) {
        return (address, timeout) -> {
            ContextLoader scope = new ContextLoader(layer.loader());
            try (scope) {
                return layer.code().open(below, address, timeout, caller);
            } catch (TException e) {
                throw new CallFailure(e);
            }
        };
    }

    /** Carries one layer's {@code TException} up through the layers above it. */
    private static final class CallFailure extends IOException {
        final TException failure;

        CallFailure(TException failure) {
            super(failure.getMessage(), failure);
            this.failure = failure;
        }
    }
}
