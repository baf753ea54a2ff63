package dev.wdproxy.spi;

import org.apache.thrift.TException;

/** One link of the chain. Plugins implement it; many threads call it at once, and it may block. */
@FunctionalInterface
public interface Interceptor {
    /**
     * Answers a call, usually by way of {@code chain.proceed(call)}.
     *
     * <p>An exception that the method declares reaches the client as it is. {@link CallRefusedException} refuses the
     * call with a reason. Any other throw, a null, or a reply to another operation fails this call alone, and is
     * logged with the names of the plugin and the operation.
     */
    Reply intercept(Call call, Chain chain) throws TException;
}
