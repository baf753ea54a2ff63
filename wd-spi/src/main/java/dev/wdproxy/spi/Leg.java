package dev.wdproxy.spi;

import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;

/**
 * One trip from the router to a metastore and back, its guards included. One that has not ended, as when a fan-out gave
 * up on it, is given as failed. The runtime makes it; it is immutable.
 */
public record Leg(Metastore metastore, Operation operation, Outcome outcome, Duration duration) {}
