package com.jcraft.jsch;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;

/**
 * A direct-tcpip channel whose owner decides when the server may send more. It is wd's, and lies in JSch's package
 * because JSch offers no public way to do this: its own channels renew a fixed 128 KB window whether or not anybody
 * reads, so a stalled reader stops the whole session, and a distant server sends 128 KB a round trip.
 */
@NullMarked
public final class WindowedChannel {
    private static final int PACKET_SIZE = 32 * 1024;

    private final Session session;
    private final Channel channel;

    /**
     * Asks the server for a connection, without waiting for its answer.
     *
     * @param window how many bytes the server may send before the first {@link #grant}
     * @param sink gets them on the session's thread, so it must not block; closed when no more will come
     */
    public WindowedChannel(Session session, String host, int port, int window, OutputStream sink) throws IOException {
        this.session = session;
        try {
            channel = session.getStreamForwarder(host, port);
        } catch (JSchException e) {
            throw new IOException(e.getMessage(), e);
        }
        channel.lwsize = window;
        channel.lwsize_max = 0;
        channel.lmpsize = PACKET_SIZE;
        // From now on, so that the end of the session closes the sink.
        channel.connected = true;
        channel.setOutputStream(new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                // JSch renews the window when its own count falls below half of lwsize_max, so now never.
                channel.lwsize = window;
                sink.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                sink.close();
                synchronized (channel) {
                    channel.notifyAll();
                }
            }
        });
        send(channel.genChannelOpenPacket());
    }

    /** Returns whether the server has accepted or refused within that time, or the session has ended. */
    public boolean awaitAnswer(long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        synchronized (channel) {
            channel.notifyme++;
            try {
                for (long left = nanos; !isAnswered() && left > 0; left = deadline - System.nanoTime()) {
                    TimeUnit.NANOSECONDS.timedWait(channel, left);
                }
                return isAnswered();
            } finally {
                channel.notifyme--;
            }
        }
    }

    public boolean isAnswered() {
        return channel.getRecipient() != -1 || !channel.isConnected();
    }

    public boolean wasAccepted() {
        return channel.open_confirmation;
    }

    /** Whether the server's rules forbade the connection, as opposed to its failing. */
    public boolean wasProhibited() {
        return channel.getExitStatus() == Channel.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED;
    }

    public boolean isClosed() {
        return channel.isClosed();
    }

    /** A stream to the server. A write waits for the server's window, or until the channel is closed. */
    public OutputStream newOutput() throws IOException {
        return channel.getOutputStream();
    }

    /** Lets the server send that many more bytes. */
    public void grant(int bytes) throws IOException {
        Buffer buffer = new Buffer(64 + session.getBufferMargin());
        Packet packet = new Packet(buffer);
        packet.reset();
        buffer.putByte((byte) Channel.SSH_MSG_CHANNEL_WINDOW_ADJUST);
        buffer.putInt(channel.getRecipient());
        buffer.putInt(bytes);
        synchronized (channel) {
            if (!channel.isClosed()) {
                send(packet);
            }
        }
    }

    private void send(Packet packet) throws IOException {
        try {
            session.write(packet);
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** The server hears of this only if it has answered; until then it has not said what it calls the channel. */
    public void close() {
        channel.disconnect();
    }
}
