package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which idle connection a call gets, which one is evicted, and how much memory an idle connection holds. */
class IdleConnectionsTest {
    private static final MetastoreUris.Address ADDRESS = new MetastoreUris.Address("localhost", 9083);
    private static final Session.Identity ALICE = identity("alice");

    private final KnownServers servers = servers();
    private final IdleConnections idle = new IdleConnections();
    private final BackendConnection own = open(ALICE, InputStream.nullInputStream());
    private final BackendConnection newer = open(ALICE, InputStream.nullInputStream());

    private static Session.Identity identity(String user) {
        return new Session.Identity(Optional.of(user), Optional.empty(), Map.of());
    }

    private static KnownServers servers() {
        Layers plain = new Layers(new TcpDialer(), List.of(), false);
        return new KnownServers(new ConnectionSettings(
                List.of(ADDRESS), new Dialect(false, false), plain, Optional.empty(), Optional.empty()));
    }

    private BackendConnection open(Session.Identity identity, InputStream input) {
        Dialer.Connection streams = new Dialer.Connection(input, OutputStream.nullOutputStream(), () -> {});
        return new BackendConnection(
                ADDRESS, identity, servers, new Sockets(), streams, new Watchdog(Runnable::run), closed -> {});
    }

    @BeforeEach
    void useTwoOnDifferentThreads() {
        own.lastThread = Thread.currentThread().getId();
        idle.add(own);
        idle.add(newer);
    }

    @Test
    void aThreadThatCallsBackToBackKeepsItsOwn() {
        assertThat(idle.take(ALICE, servers, own.lastUsedAt)).isSameAs(own);
    }

    @Test
    void afterAPauseAThreadGetsTheNewest() {
        assertThat(idle.take(
                        ALICE, servers, own.lastUsedAt + Duration.ofSeconds(1).toNanos()))
                .isSameAs(newer);
    }

    @Test
    void anotherUserOrOtherSettingsGetNeither() {
        assertThat(idle.take(identity("bob"), servers, own.lastUsedAt)).isNull();
        assertThat(idle.take(ALICE, servers(), own.lastUsedAt)).isNull();
    }

    @Test
    void aUsersSecondIsEvictedFirstAndThenAStaleOne() {
        for (int i = 0; i < 20; i++) {
            idle.add(open(identity("user" + i), InputStream.nullInputStream()));
        }

        assertThat(idle.evict(own.lastUsedAt)).isSameAs(own);
        assertThat(idle.evict(newer.lastUsedAt + Duration.ofMinutes(2).toNanos()))
                .isSameAs(newer);
    }

    @Test
    void idleConnectionsHoldNoBuffersAndAllocateNoneForACall(@TempDir Path spill) throws Exception {
        byte[] emptyAnswerToM = {(byte) 0x80, 1, 0, 2, 0, 0, 0, 1, 'm', 0, 0, 0, 1, 0};
        Set<byte[]> buffers = Collections.newSetFromMap(new IdentityHashMap<>());
        try (Scratch scratch = new Scratch(new SpillSpace(spill, 1024, 1024))) {
            for (int i = 0; i < 10; i++) {
                BackendConnection connection = open(ALICE, new ByteArrayInputStream(emptyAnswerToM) {
                    @Override
                    public synchronized int read(byte[] into, int offset, int length) {
                        buffers.add(into);
                        return super.read(into, offset, length);
                    }
                });
                connection.send("m", Bytes.of(new byte[] {0}), false, Watchdog.NEVER, scratch);
                assertThat(connection
                                .receive("m", Watchdog.NEVER, false, scratch)
                                .size())
                        .isOne();
                idle.add(connection);
            }
        }

        assertThat(buffers).hasSize(1);
    }
}
