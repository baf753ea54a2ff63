package dev.wdproxy.plugin.ssh;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.KeyPair;
import com.jcraft.jsch.Session;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.naming.Names;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the key files held when the configuration was read. They compare by content, so a reload after a key has been
 * replaced makes a new tunnel. JSch never sees a path, so it cannot write to the operator's files.
 *
 * @param knownHosts empty if host keys are not checked
 */
record Credentials(List<ByteBuffer> privateKeys, Optional<ByteBuffer> knownHosts) {
    private static final int MAX_FILE_SIZE = 64 << 20;

    /** Reads and checks the files. What is wrong with them is reported to the settings, which stops the start. */
    static Credentials read(SshTunnel.TunnelKeys keys, Settings settings) {
        return new Credentials(
                keys.privateKeys().stream()
                        .map(file -> read(file, Credentials::checkPrivateKey, settings, "private-keys"))
                        .toList(),
                keys.knownHosts()
                        .filter(file -> keys.strictHostKeyChecking())
                        .map(file -> read(file, Credentials::checkKnownHosts, settings, "known-hosts")));
    }

    private static ByteBuffer read(Path file, Check check, Settings settings, String key) {
        String reason;
        try (InputStream in = new FileInputStream(withHome(file).toFile())) {
            byte[] content = in.readNBytes(MAX_FILE_SIZE);
            Optional<String> fault = check.faultOf(content.clone());
            if (fault.isEmpty()) {
                return ByteBuffer.wrap(content);
            }
            reason = Names.quoted(file.toString()) + " " + fault.get();
        } catch (IOException e) {
            reason = "cannot read " + e.getMessage();
        }
        settings.reject(SshTunnel.KEY + "." + key, reason);
        return ByteBuffer.allocate(0);
    }

    private static Path withHome(Path file) {
        return file.startsWith("~")
                ? Path.of(System.getProperty("user.home"), file.toString().substring(1))
                : file;
    }

    private static Optional<String> checkPrivateKey(byte[] content) {
        try {
            KeyPair key = KeyPair.load(new JSch(), content, null);
            if (key.isEncrypted()) {
                return Optional.of("has a passphrase, which wd cannot ask for");
            }
            if (key.getPublicKeyBlob() != null) {
                return Optional.empty();
            }
        } catch (JSchException | RuntimeException | LinkageError e) {
            // JSch's message tells nothing more, and may quote the file.
        }
        return Optional.of("is not a private key in OpenSSH's format, or an RSA or ECDSA key in PEM");
    }

    private static Optional<String> checkKnownHosts(byte[] content) {
        try {
            JSch jsch = new JSch();
            jsch.setKnownHosts(new ByteArrayInputStream(content));
            return jsch.getHostKeyRepository().getHostKey().length > 0
                    ? Optional.empty()
                    : Optional.of("holds no host key; ssh-keyscan prints the lines that belong there");
        } catch (JSchException | RuntimeException e) {
            return Optional.of("has a damaged host key: " + e.getMessage());
        }
    }

    /** A session that is yet to connect. */
    Session newSession(Hop hop) throws JSchException {
        JSch jsch = new JSch();
        for (int i = 0; i < privateKeys.size(); i++) {
            // JSch wipes what it is given.
            jsch.addIdentity("key " + (i + 1), privateKeys.get(i).array().clone(), null, null);
        }
        if (knownHosts.isPresent()) {
            jsch.setKnownHosts(new ByteArrayInputStream(knownHosts.get().array()));
        }
        Session session = jsch.getSession(hop.user(), hop.host(), hop.port());
        session.setConfig("StrictHostKeyChecking", knownHosts.isPresent() ? "yes" : "no");
        session.setConfig("PreferredAuthentications", "publickey");
        // How many keys may be tried is for the server to say.
        session.setConfig("MaxAuthTries", String.valueOf(Integer.MAX_VALUE));
        session.setDaemonThread(true);
        return session;
    }

    private interface Check {
        Optional<String> faultOf(byte[] content);
    }
}
