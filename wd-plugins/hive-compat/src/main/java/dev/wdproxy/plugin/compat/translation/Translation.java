package dev.wdproxy.plugin.compat.translation;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import org.apache.thrift.TException;

/** Answers a call by way of others that the server understands, or refuses it. */
@FunctionalInterface
public interface Translation {
    Reply apply(Call call, Server server) throws TException;
}
