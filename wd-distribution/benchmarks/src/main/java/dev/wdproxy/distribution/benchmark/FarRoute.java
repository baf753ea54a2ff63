package dev.wdproxy.distribution.benchmark;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A target whose metastores are at the far end of a slow link. The client is beside the target. */
record FarRoute(Endpoint endpoint, Link link) {
    static final Duration DELAY = Duration.ofMillis(40);
    static final String TITLE = "At " + DELAY.toMillis() + " ms each way: ";
    static final Figure MILLIS = Figure.compared("Time, ms", "%,.0f");
    static final Figure EXCHANGES = Figure.plain("Exchanges on the link", "%,.0f");
    static final Goal AS_DIRECT =
            Goal.against(Direct.NAME, "At most 1.05 times the direct time", MILLIS, ratio -> ratio <= 1.05);

    interface Steps {
        void take() throws Exception;
    }

    static boolean suits(String target) {
        return target.equals(Direct.NAME) || target.equals(PackagedWd.NAME);
    }

    /** The primary is behind the link too, since a direct client has to cross it for every call. */
    static List<FarRoute> startAll(Bench bench, int metastorePort, UnaryOperator<Setup> adjust)
            throws IOException, InterruptedException {
        List<FarRoute> routes = new ArrayList<>();
        for (Target target : bench.targets()) {
            Link link = bench.link(metastorePort, DELAY);
            Setup setup =
                    Setup.of(List.of(link.port(), link.port())).withSmallHeap().withWrites();
            routes.add(new FarRoute(bench.start(target, adjust.apply(setup), target.name()), link));
        }
        return routes;
    }

    String name() {
        return endpoint.name();
    }

    Sample measure(Steps steps) throws Exception {
        link.takeExchanges();
        Stopwatch clock = Stopwatch.createStarted();
        steps.take();
        return new Sample().with(MILLIS, clock.elapsed().toNanos() / 1e6).with(EXCHANGES, (double)
                link.takeExchanges());
    }
}
