package dev.wdproxy.testkit.fake;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link FakeMetastore} does with calls in place of its usual answer. A script takes effect as soon as it is
 * told what to do. It may wait ({@link #delay}, {@link #freeze}) and then have one outcome; the default is the usual
 * answer. Any thread may set it up, also while calls arrive.
 *
 * <p>One script handles a call. Those limited by {@link #times} are used up first, oldest first; after that the newest
 * unlimited one applies. A method that the fake's version lacks stays unknown, unless a script names it.
 */
public final class Script {
    /** Computes a reply, on the connection's thread. What it throws is treated as by {@link Script#fail}. */
    @FunctionalInterface
    public interface Answer<A> {
        /** Returns what the {@code Iface} method would; null for {@code void}, or for a reply with no result. */
        @Nullable
        Object to(A arguments) throws TException;
    }

    enum Drop {
        NEVER,
        BEFORE,
        AFTER
    }

    private static final int UNLIMITED = -1;

    private final Scripts scripts;
    private final @Nullable RemoteMethod method;
    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger remaining = new AtomicInteger(UNLIMITED);
    private volatile long waitNanos;
    private volatile Drop drop = Drop.NEVER;
    private volatile @Nullable Answer<TBase<?, ?>> answer;

    Script(Scripts scripts, @Nullable RemoteMethod method) {
        this.scripts = scripts;
        this.method = method;
    }

    /** Limits the script to the next {@code count} calls. */
    public Script times(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("times must be at least 1, but is " + count);
        }
        remaining.set(count);
        return this;
    }

    /** Replies with what {@code answer} returns, and leaves the state alone. */
    public Script answer(Answer<TBase<?, ?>> answer) {
        this.answer = answer;
        return activate();
    }

    /** As {@link #answer(Answer)}, with the arguments as their generated type. */
    public <A extends TBase<?, ?>> Script answer(Class<A> type, Answer<A> answer) {
        return answer(arguments -> answer.to(type.cast(arguments)));
    }

    /**
     * Replies with this exception, and leaves the state alone. In a script for every call, a method that doesn't
     * declare it gives an internal error, as in Hive.
     *
     * @throws IllegalArgumentException unless the method declares it or it is a {@link TApplicationException}
     */
    public Script fail(TException exception) {
        if (method != null && !(exception instanceof TApplicationException) && !method.declares(exception)) {
            throw new IllegalArgumentException(
                    method.name() + " does not declare " + exception.getClass().getSimpleName());
        }
        return answer(arguments -> {
            throw exception;
        });
    }

    /** Waits before handling the call. */
    public Script delay(Duration delay) {
        waitNanos = delay.toNanos();
        return activate();
    }

    /** Holds the call until {@link FakeMetastore#clearFaults()}, and then handles it, even if its client has left. */
    public Script freeze() {
        return delay(Duration.ofNanos(Long.MAX_VALUE));
    }

    /** Closes the connection without applying the call. */
    public Script dropBefore() {
        drop = Drop.BEFORE;
        return activate();
    }

    /** Applies the call, then closes the connection without a reply. */
    public Script dropAfter() {
        drop = Drop.AFTER;
        return activate();
    }

    private Script activate() {
        scripts.add(this);
        return this;
    }

    boolean names(String name) {
        return method != null && method.name().equals(name);
    }

    boolean covers(String name) {
        return method == null || names(name);
    }

    boolean isUnlimited() {
        return remaining.get() == UNLIMITED;
    }

    boolean useOnce() {
        return remaining.getAndUpdate(left -> left > 0 ? left - 1 : left) > 0;
    }

    void await() throws InterruptedException {
        released.await(waitNanos, TimeUnit.NANOSECONDS);
    }

    void release() {
        released.countDown();
    }

    Drop drop() {
        return drop;
    }

    @Nullable
    Answer<TBase<?, ?>> scriptedAnswer() {
        return answer;
    }
}
