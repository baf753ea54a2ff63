package dev.wdproxy.runtime.wire;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.Test;

class ThriftStreamTest {
    @Test
    void aChannelThatWasClosedHereIsReportedInWords() throws Exception {
        Pipe pipe = Pipe.open();
        pipe.sink().close();
        pipe.source().close();
        ThriftStream stream = new ThriftStream(
                Channels.newInputStream(pipe.source()), OutputStream.nullOutputStream(), new Dialect(false, false));

        assertThatThrownBy(stream::readHeader).hasMessage("the connection was closed");
    }
}
