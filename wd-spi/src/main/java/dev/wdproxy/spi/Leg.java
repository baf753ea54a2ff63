package dev.wdproxy.spi;

import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;

/** One trip from the router to a metastore and back, its guards included. */
public record Leg(Metastore metastore, Operation operation, Outcome outcome, Duration duration) {}
