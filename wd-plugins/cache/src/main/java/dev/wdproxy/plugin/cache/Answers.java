package dev.wdproxy.plugin.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Snapshot;
import dev.wdproxy.support.call.WriteTracker;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One metastore's kept replies, and its reads in flight. A read shares another's reply only if it could also have found
 * it in the cache. Whatever else happens to the other, an exception included, it asks for itself.
 */
final class Answers {
    /** No one reply may push out most others, or bring back to the heap what the runtime has spilled in bulk. */
    private static final int LARGEST_SHARE = 8;

    private static final long LARGEST_EVER = 256L << 20;

    private final long maxAge;
    private final long largest;
    private final LongSupplier nanos;
    private final long maxSize;
    private final Room room;
    private final Cache<Question, Kept> kept;
    private final Policy.Eviction<Question, Kept> eviction;
    private final Map<Question, Flight> flights = new ConcurrentHashMap<>();

    Answers(CachePlugin.Keys keys, Room room, LongSupplier nanos) {
        this.room = room;
        maxSize = keys.maxSize().bytes();
        this.nanos = nanos;
        maxAge = TimeUnit.NANOSECONDS.convert(keys.maxAge());
        largest = Math.min(maxSize / LARGEST_SHARE, LARGEST_EVER);
        kept = Caffeine.newBuilder()
                .maximumWeight(0)
                .weigher((Question question, Kept answer) -> Math.toIntExact(question.weight() + answer.size()))
                .expireAfterWrite(keys.maxAge())
                .ticker(nanos::getAsLong)
                .executor(Runnable::run)
                .build();
        eviction = kept.policy().eviction().orElseThrow();
        room.add(eviction);
    }

    /** Where a reply came from. */
    enum Source {
        HIT,
        SHARED,
        /** From the metastore, and kept. */
        MISS,
        /** From the metastore, and not kept. */
        BYPASS
    }

    record Answer(Reply reply, Source source) {}

    record Fetched(Reply reply, boolean mayBeKept) {}

    /** Asks the metastore. */
    interface Fetch {
        Fetched get() throws TException;
    }

    /** Answers a read of a given {@link WriteTracker#version version}. */
    Answer get(Call read, long version, Fetch fetch) throws TException {
        Stamp stamp = new Stamp(version, nanos.getAsLong());
        if (read.size() > largest) {
            return pass(fetch);
        }
        Question question = Question.of(read);
        Kept known = find(question, stamp);
        if (known != null) {
            return answerFrom(known, Source.HIT, read, fetch);
        }
        Flight own = new Flight(stamp, new CountDownLatch(1));
        Flight first = flights.merge(question, own, (other, unused) -> serves(other.stamp(), stamp) ? other : own);
        boolean leads = first.equals(own);
        try {
            // If the other failed, a read with a timeout would be left too little time to ask for itself.
            if (!leads && !read.hasTimeout()) {
                await(first);
            }
            // Also for one that leads: a flight may have landed since it looked.
            known = find(question, new Stamp(version, nanos.getAsLong()));
            return known != null ? answerFrom(known, Source.SHARED, read, fetch) : load(question, version, fetch);
        } finally {
            if (leads) {
                flights.remove(question, own);
                own.landed().countDown();
            }
        }
    }

    private @Nullable Kept find(Question question, Stamp wanted) {
        Kept known = kept.getIfPresent(question);
        return known != null && serves(known.stamp(), wanted) ? known : null;
    }

    private boolean serves(Stamp earlier, Stamp wanted) {
        return earlier.version() == wanted.version() && wanted.askedAt() - earlier.askedAt() < maxAge;
    }

    /** Waits no longer than the flight's answer would be young enough. */
    private void await(Flight flight) throws ProxyException {
        long age = nanos.getAsLong() - flight.stamp().askedAt();
        try {
            boolean unused = flight.landed().await(maxAge - age, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    private Answer load(Question question, long version, Fetch fetch) throws TException {
        Stamp stamp = new Stamp(version, nanos.getAsLong());
        Fetched fetched = fetch.get();
        Reply reply = fetched.reply();
        boolean keeps = fetched.mayBeKept() && reply.size() <= largest;
        room.makeFor(question.weight() + (keeps ? reply.size() : 0), eviction, maxSize);
        // The budget may allow less than max-size.
        keeps &= reply.size() <= eviction.getMaximum();
        kept.asMap().merge(question, new Kept(stamp, keeps ? reply.snapshot() : null), Kept::later);
        return new Answer(reply, keeps ? Source.MISS : Source.BYPASS);
    }

    private static Answer answerFrom(Kept known, Source source, Call read, Fetch fetch) throws TException {
        Snapshot reply = known.reply();
        return reply == null ? pass(fetch) : new Answer(read.replyWith(reply), source);
    }

    private static Answer pass(Fetch fetch) throws TException {
        return new Answer(fetch.get().reply(), Source.BYPASS);
    }

    /** Frees what has expired, which Caffeine does by itself only while it is being used. */
    void sweep() {
        kept.cleanUp();
        room.trim(eviction);
    }

    long bytes() {
        kept.cleanUp();
        return eviction.weightedSize().orElse(0);
    }

    /** Age counts from the asking, since a slow reply may show the metastore as it was then. */
    private record Stamp(long version, long askedAt) {}

    private record Flight(Stamp stamp, CountDownLatch landed) {}

    /** Without a reply, it says that there is none to wait for. */
    private record Kept(Stamp stamp, @Nullable Snapshot reply) {
        long size() {
            return reply == null ? 0 : reply.size();
        }

        Kept later(Kept other) {
            long lead = stamp.version() != other.stamp.version()
                    ? stamp.version() - other.stamp.version()
                    : stamp.askedAt() - other.stamp.askedAt();
            return lead > 0 ? this : other;
        }
    }
}
