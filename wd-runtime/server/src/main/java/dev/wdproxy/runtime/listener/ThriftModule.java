package dev.wdproxy.runtime.listener;

import com.google.inject.AbstractModule;
import dev.wdproxy.runtime.lifecycle.Step;

/** Binds the Thrift port. */
public final class ThriftModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(Dispatcher.class).asEagerSingleton();
        bind(Listener.class).asEagerSingleton();
        Step.THRIFT_PORT.bind(binder()).to(Listener.class);
    }
}
