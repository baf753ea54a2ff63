package dev.wdproxy.runtime.server;

import com.google.inject.AbstractModule;
import dev.wdproxy.runtime.admin.AdminModule;
import dev.wdproxy.runtime.http.HttpModule;
import dev.wdproxy.runtime.lifecycle.LifecycleModule;
import dev.wdproxy.runtime.lifecycle.Step;
import dev.wdproxy.runtime.listener.ThriftModule;

/** Binds everything that the server adds to a kernel. */
final class ServerModule extends AbstractModule {
    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        binder().requireAtInjectOnConstructors();
        binder().disableCircularProxies();
        install(new LifecycleModule());
        install(new ThriftModule());
        install(new AdminModule());
        install(new HttpModule());
        Step.LOGGING.bind(binder()).to(LoggingSetup.class);
        Step.CHANGE_WATCHER.bind(binder()).to(ChangeWatcher.class);
        bind(Server.class);
    }
}
