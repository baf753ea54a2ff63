package dev.wdproxy.spi;

import org.apache.thrift.TException;

/** Handles calls at one position in the chain. Plugins implement it. Many threads call it at once, and it may block. */
@FunctionalInterface
public interface Interceptor {
    /**
     * Handles a call, usually by returning {@code chain.proceed(call)}.
     *
     * <p>Throw {@link CallRefusedException} to refuse the call with a reason. An exception that the Thrift method
     * declares reaches the client unchanged. If you throw anything else, or return null or a reply to another
     * operation, only this call fails, and the error is logged with the names of the plugin and the operation.
     */
    Reply intercept(Call call, Chain chain) throws TException;
}
