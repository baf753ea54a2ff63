package dev.wdproxy.spi.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * A configuration value that is never shown: not in messages, logs or the admin API. Immutable. The runtime makes one
 * for a key of this type.
 */
public final class Secret {
    /** What is shown in its place. */
    public static final String MASK = "******";

    private final String text;

    private Secret(String text) {
        this.text = text;
    }

    public static Secret parse(String text) {
        return new Secret(text);
    }

    public String reveal() {
        return text;
    }

    /** Compares in a time that says nothing about how much of an attempt was right. */
    public boolean matches(String attempt) {
        return MessageDigest.isEqual(attempt.getBytes(UTF_8), text.getBytes(UTF_8));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Secret secret && matches(secret.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return MASK;
    }
}
