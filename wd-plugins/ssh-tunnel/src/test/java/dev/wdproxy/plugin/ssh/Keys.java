package dev.wdproxy.plugin.ssh;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;

/** Keys made for this run, and files of them as ssh-keygen writes them. */
final class Keys {
    static final KeyPair RSA = generate("ssh-rsa", 2048);
    static final KeyPair ED25519 = newEd25519();
    static final KeyPair ECDSA = generate("ecdsa-sha2-nistp256", 256);

    private Keys() {}

    static KeyPair newEd25519() {
        return generate("ssh-ed25519", 256);
    }

    private static KeyPair generate(String type, int size) {
        try {
            return KeyUtils.generateKeyPair(type, size);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static Path write(KeyPair key, Path file) throws IOException, GeneralSecurityException {
        return write(key, file, null);
    }

    static Path write(KeyPair key, Path file, String passphrase) throws IOException, GeneralSecurityException {
        OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
        encryption.setPassword(passphrase);
        encryption.setCipherType("256");
        try (OutputStream out = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(key, "", passphrase == null ? null : encryption, out);
        }
        return file;
    }
}
