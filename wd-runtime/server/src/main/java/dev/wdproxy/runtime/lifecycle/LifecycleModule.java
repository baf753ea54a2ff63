package dev.wdproxy.runtime.lifecycle;

import com.google.inject.AbstractModule;

/** Binds the life cycle, which gets the parts that the other modules bind with {@link Step#bind}. */
public final class LifecycleModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(Readiness.class).asEagerSingleton();
        bind(Lifecycle.class).asEagerSingleton();
    }
}
