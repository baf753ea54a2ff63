package dev.wdproxy.runtime.http;

import dev.wdproxy.spi.Failure;
import dev.wdproxy.spi.http.HttpException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.InvalidInputException;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.hadoop.hive.metastore.api.UnknownPartitionException;
import org.apache.hadoop.hive.metastore.api.UnknownTableException;
import org.apache.thrift.TException;

/** The statuses for the exceptions that a handler may let pass. A Thrift client would see the same messages. */
final class ErrorStatuses {
    private ErrorStatuses() {}

    /** Empty for any other failure, whose message the client must not see. */
    static Optional<HttpException> of(Throwable failure) {
        Throwable cause = failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure;
        if (cause instanceof HttpException stated) {
            return Optional.of(stated);
        }
        if (!(cause instanceof TException thrown)) {
            return Optional.empty();
        }
        return statusOf(thrown).map(status -> new HttpException(status, Objects.toString(thrown.getMessage(), "")));
    }

    private static Optional<Integer> statusOf(TException thrown) {
        if (thrown instanceof NoSuchObjectException
                || thrown instanceof UnknownDBException
                || thrown instanceof UnknownTableException
                || thrown instanceof UnknownPartitionException) {
            return Optional.of(404);
        } else if (thrown instanceof AlreadyExistsException) {
            return Optional.of(409);
        } else if (thrown instanceof InvalidObjectException
                || thrown instanceof InvalidOperationException
                || thrown instanceof InvalidInputException) {
            return Optional.of(400);
        }
        return switch (Failure.of(thrown)) {
            case REFUSED -> Optional.of(403);
            case UNAVAILABLE -> Optional.of(503);
            // Not 503, on which clients send a write again.
            case OUTCOME_UNKNOWN -> Optional.of(502);
            case METASTORE_ERROR -> Optional.empty();
        };
    }
}
