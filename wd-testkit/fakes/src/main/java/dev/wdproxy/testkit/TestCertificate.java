package dev.wdproxy.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * A key and its certificate, made in milliseconds for a test. Stores are JKS if the file's name ends so, and else PKCS12.
 *
 * <pre>{@code
 * TestCertificate ca = TestCertificate.authority("CN=ca");
 * Path keys = ca.issue("CN=wd", "localhost", "127.0.0.1").writeKeyStore(folder.resolve("wd.p12"));
 * Path trust = ca.writeTrustStore(folder.resolve("ca.p12"));
 * }</pre>
 */
@NullMarked
public record TestCertificate(KeyPair keys, X509Certificate certificate) {
    /** Of every store and key. */
    public static final String PASSWORD = "store-s3cret";

    private static final Duration YEAR = Duration.ofDays(365);
    private static final AtomicLong SERIALS = new AtomicLong();

    // The JDK cannot issue certificates, and a library that can would be on the class path of every plugin's tests.
    private static final int SEQUENCE = 0x30;
    private static final byte[] ECDSA_WITH_SHA256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");
    private static final byte[] VERSION_3 = HexFormat.of().parseHex("a003020102");
    private static final byte[] IS_AUTHORITY = HexFormat.of().parseHex("300f0603551d130101ff040530030101ff");
    private static final byte[] ALTERNATIVE_NAMES = HexFormat.of().parseHex("0603551d11");

    /** One that signs itself, and can issue others. */
    public static TestCertificate authority(String subject) {
        return make(null, subject, YEAR);
    }

    /** One that is good for a year, for servers with these names or addresses and for clients. */
    public TestCertificate issue(String subject, String... hosts) {
        return issue(subject, YEAR, hosts);
    }

    /** One that expires after this time, which may be negative. */
    public TestCertificate issue(String subject, Duration left, String... hosts) {
        return make(this, subject, left, hosts);
    }

    /** Replaces the file in one step. */
    public Path writeKeyStore(Path file) throws IOException, GeneralSecurityException {
        return write(keyStore(typeOf(file)), file);
    }

    /** Replaces the file, in one step, with a store that trusts this certificate. */
    public Path writeTrustStore(Path file) throws IOException, GeneralSecurityException {
        return write(trustStore(typeOf(file)), file);
    }

    /** For a peer that trusts this certificate, and shows another if it has one. */
    public SSLContext trustedBy(@Nullable TestCertificate own) throws IOException, GeneralSecurityException {
        KeyManagerFactory shown = KeyManagerFactory.getInstance("SunX509");
        shown.init(own == null ? null : own.keyStore("JKS"), PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trustStore("JKS"));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(shown.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private KeyStore keyStore(String type) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        store.setKeyEntry("key", keys.getPrivate(), PASSWORD.toCharArray(), new X509Certificate[] {certificate});
        return store;
    }

    private KeyStore trustStore(String type) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        store.setCertificateEntry("trusted", certificate);
        return store;
    }

    private static String typeOf(Path file) {
        return file.toString().endsWith(".jks") ? "JKS" : "PKCS12";
    }

    private static Path write(KeyStore store, Path file) throws IOException, GeneralSecurityException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try (OutputStream out = Files.newOutputStream(draft)) {
            store.store(out, PASSWORD.toCharArray());
        }
        return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static TestCertificate make(
            @Nullable TestCertificate issuer, String subject, Duration left, String... hosts) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            X500Principal name = new X500Principal(subject);
            byte[] extension = issuer == null ? IS_AUTHORITY : hosts.length == 0 ? new byte[0] : namesOf(hosts);
            byte[] body = der(
                    SEQUENCE,
                    VERSION_3,
                    der(0x02, BigInteger.valueOf(SERIALS.incrementAndGet()).toByteArray()),
                    ECDSA_WITH_SHA256,
                    (issuer == null ? name : issuer.certificate.getSubjectX500Principal()).getEncoded(),
                    der(SEQUENCE, timeIn(YEAR.negated()), timeIn(left)),
                    name.getEncoded(),
                    keys.getPublic().getEncoded(),
                    extension.length == 0 ? extension : der(0xa3, der(SEQUENCE, extension)));
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign((issuer == null ? keys : issuer.keys).getPrivate());
            signer.update(body);
            byte[] signed = der(SEQUENCE, body, ECDSA_WITH_SHA256, der(0x03, new byte[1], signer.sign()));
            return new TestCertificate(keys, (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] namesOf(String... hosts) {
        byte[][] names = Arrays.stream(hosts)
                .map(host -> InetAddresses.isInetAddress(host)
                        ? der(0x87, InetAddresses.forString(host).getAddress())
                        : der(0x82, host.getBytes(US_ASCII)))
                .toArray(byte[][]::new);
        return der(SEQUENCE, ALTERNATIVE_NAMES, der(0x04, der(SEQUENCE, names)));
    }

    private static byte[] timeIn(Duration fromNow) {
        DateTimeFormatter format =
                DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'").withZone(ZoneOffset.UTC);
        return der(0x18, format.format(Instant.now().plus(fromNow)).getBytes(US_ASCII));
    }

    private static byte[] der(int tag, byte[]... parts) {
        byte[] content = Bytes.concat(parts);
        int size = content.length;
        byte[] length = size < 128
                ? new byte[] {(byte) size}
                : size < 256
                        ? new byte[] {(byte) 0x81, (byte) size}
                        : new byte[] {(byte) 0x82, (byte) (size >> 8), (byte) size};
        return Bytes.concat(new byte[] {(byte) tag}, length, content);
    }
}
