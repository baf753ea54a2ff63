package dev.wdproxy.plugin.ratelimit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The users' buckets. Only one that has filled up again is forgotten, since a new one is just the same. While there are
 * too many, newcomers share one: evicting would let a flood of names wipe out what a user has spent.
 */
final class Buckets {
    /** How long a full bucket is kept. */
    static final Duration GRACE = Duration.ofSeconds(5);

    private static final String OVERFLOW = "overflow";
    private static final int LONGEST_PLAIN_NAME = 64;

    private final Map<String, Held> byKey = new ConcurrentHashMap<>();
    private final AtomicInteger users = new AtomicInteger();
    private final Store store;
    private final LongSupplier millis;

    Buckets(Store store, LongSupplier millis) {
        this.store = store;
        this.millis = millis;
    }

    /** Takes one token, if the user has one. */
    boolean take(String user, Limit limit, int maxUsers) {
        Held held = bucketOf(user, limit, maxUsers);
        ConsumptionProbe probe = held.bucket().tryConsumeAndReturnRemaining(1);
        keep(held, Duration.ofNanos(probe.getNanosToWaitForReset()));
        return probe.isConsumed();
    }

    boolean hasToken(String user, Limit limit, int maxUsers) {
        return bucketOf(user, limit, maxUsers).bucket().getAvailableTokens() > 0;
    }

    private Held bucketOf(String user, Limit limit, int maxUsers) {
        Held own = byKey.compute(
                keyOf(user), (key, old) -> old != null || reserve(maxUsers) ? renew(key, old, limit) : null);
        return own != null ? own : byKey.compute(OVERFLOW, (key, old) -> renew(key, old, limit));
    }

    void forgetFullOnes() {
        long now = millis.getAsLong();
        for (String key : byKey.keySet()) {
            byKey.computeIfPresent(key, (k, held) -> {
                if (k.equals(OVERFLOW) || held.keptUntil().get() > now) {
                    return held;
                }
                users.decrementAndGet();
                return null;
            });
        }
    }

    private boolean reserve(int maxUsers) {
        return users.getAndUpdate(count -> count < maxUsers ? count + 1 : count) < maxUsers;
    }

    private Held renew(String key, @Nullable Held old, Limit limit) {
        Held held = old;
        if (held == null) {
            held = new Held(store.open(key, limit, null), limit.version(), new AtomicLong(Long.MIN_VALUE));
        } else if (held.version() < limit.version()) {
            held = new Held(store.open(key, limit, held.bucket()), limit.version(), held.keptUntil());
        }
        // So that it is not forgotten before its token is taken.
        keep(held, Duration.ZERO);
        return held;
    }

    private void keep(Held held, Duration untilFull) {
        held.keptUntil().accumulateAndGet(millis.getAsLong() + untilFull.toMillis() + GRACE.toMillis(), Math::max);
    }

    /** Clients choose their names, so a key is short and cannot be any but a user's. */
    private static String keyOf(String user) {
        if (user.length() <= LONGEST_PLAIN_NAME) {
            return "user:" + user;
        }
        try {
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(user.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }

    private record Held(Bucket bucket, long version, AtomicLong keptUntil) {}
}
