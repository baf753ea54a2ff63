package dev.wdproxy.runtime.admin;

import com.google.inject.AbstractModule;
import dev.wdproxy.runtime.lifecycle.Step;

/** Binds the admin API and status polling. */
public final class AdminModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(FederationsApi.class).asEagerSingleton();
        bind(StatusPoller.class).asEagerSingleton();
        Step.STATUS_POLLER.bind(binder()).to(StatusPoller.class);
    }
}
