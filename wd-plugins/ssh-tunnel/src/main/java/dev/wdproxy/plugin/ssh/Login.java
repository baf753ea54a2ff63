package dev.wdproxy.plugin.ssh;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchChangedHostKeyException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchUnknownHostKeyException;
import com.jcraft.jsch.Session;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.time.Duration;

/** A session with one hop. */
record Login(Hop hop, Session session, Wire wire) {
    /** Blocks until the hop has let wd in, or the wire ends. */
    static Login open(Hop hop, Wire wire, Credentials credentials, Duration rekeyTimeout) throws IOException {
        try {
            Session session = credentials.newSession(hop);
            session.setProxy(wire);
            session.setTimeout((int) rekeyTimeout.toMillis());
            try {
                session.connect();
            } catch (JSchChangedHostKeyException e) {
                throw hop.failure(hostKeyOf(session) + " differs from the one in known-hosts");
            } catch (JSchUnknownHostKeyException e) {
                throw hop.failure(hostKeyOf(session) + " is not in known-hosts");
            }
            return new Login(hop, session, wire);
        } catch (JSchException e) {
            String message = String.valueOf(e.getMessage());
            throw hop.failure(
                    message.startsWith("Auth fail")
                            ? "it accepts none of the private-keys for this user"
                            : "the login failed: " + Names.quoted(message));
        }
    }

    private static String hostKeyOf(Session session) {
        return session.getHostKey() == null
                ? "its host key"
                : "its host key, " + session.getHostKey().getType() + " "
                        + session.getHostKey().getFingerPrint(new JSch()) + ",";
    }

    /** Asks the hop for a sign of life. */
    void ping() throws IOException {
        wire.expectAnswer();
        try {
            session.sendKeepAliveMsg();
        } catch (Exception e) {
            throw hop.failure("the connection was lost");
        }
    }

    /** Throws if the session has ended, or has owed an answer for longer than that. */
    void requireAlive(Duration patience) throws IOException {
        if (!session.isConnected()) {
            throw hop.failure("the connection was lost");
        }
        if (wire.silence().compareTo(patience) > 0) {
            throw hop.failure("it has stopped answering");
        }
    }
}
