package dev.wdproxy.plugin.kerberos.sasl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.memory.Budget;
import dev.wdproxy.spi.Reservation;
import dev.wdproxy.testkit.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
    private static final Protection.Transform COPY =
            (bytes, offset, length) -> Arrays.copyOfRange(bytes, offset, offset + length);

    private final Budget budget = new Budget(1_000_000, Duration.ZERO);

    @Test
    void framesCountAgainstTheBudgetAndOnlyOneGoesBeyondIt() throws Exception {
        Reservation probe = budget.newPluginReservation("kerberos");
        FrameMemory memory = new FrameMemory(1_000_000, budget.newPluginReservation("kerberos"));
        Runnable counted = memory.reserve(150_000, this);
        assertThat(probe.tryResize(100_000)).isFalse();

        Runnable beyond = memory.reserve(150_000, this);
        Future<Runnable> third = Threads.start(() -> memory.reserve(150_000, this));
        Threads.pause();
        assertThat(third).isNotDone();

        beyond.run();
        third.get().run();
        counted.run();
        assertThat(probe.tryResize(100_000)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anyBytesComeBackAndGiveUpTheirMemory(boolean wraps) throws IOException {
        Random random = new Random(8);
        Protection protection = new Protection(wraps, 100_000, COPY, COPY);
        FrameMemory roomForOne = new FrameMemory(100_000, budget.newPluginReservation("kerberos"));
        for (int i = 0; i < 20; i++) {
            byte[] message = new byte[random.nextInt(400_000)];
            random.nextBytes(message);
            ByteArrayOutputStream wire = new ByteArrayOutputStream();
            FrameOutput out = new FrameOutput(wire, protection);
            int cut = random.nextInt(message.length + 1);
            out.write(message, 0, cut);
            out.write(message, cut, message.length - cut);
            out.flush();
            FrameInput in = new FrameInput(new ByteArrayInputStream(wire.toByteArray()), protection, roomForOne);

            assertThat(in.readNBytes(message.length)).isEqualTo(message);
            assertThat(in.available()).isZero();
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    @Test
    void aLargeFrameWaitsUntilAnotherIsDone() throws Exception {
        FrameMemory memory = new FrameMemory(150_000, budget.newPluginReservation("kerberos"));
        Runnable release = memory.reserve(100_000, this);
        Future<Runnable> second = Threads.start(() -> memory.reserve(100_000, this));
        memory.reserve(60_000, this).run();
        Threads.pause();
        assertThat(second).isNotDone();

        release.run();
        second.get().run();
    }
}
