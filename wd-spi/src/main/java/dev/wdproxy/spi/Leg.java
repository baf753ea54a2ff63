package dev.wdproxy.spi;

import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;

/**
 * One request that the router sent to a metastore. Its duration and outcome include that metastore's guards. A request
 * that has not finished, for example because a fan-out timed out, is reported as failed. The runtime creates it, and it
 * is immutable.
 */
public record Leg(Metastore metastore, Operation operation, Outcome outcome, Duration duration) {}
