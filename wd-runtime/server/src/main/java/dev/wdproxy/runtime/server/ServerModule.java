package dev.wdproxy.runtime.server;

import com.google.inject.AbstractModule;
import com.google.inject.Singleton;
import dev.wdproxy.runtime.Kernel;
import dev.wdproxy.runtime.admin.FederationsApi;
import dev.wdproxy.runtime.admin.HttpPort;
import dev.wdproxy.runtime.admin.StatusPoller;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.listener.Dispatcher;
import dev.wdproxy.runtime.listener.Listener;
import dev.wdproxy.runtime.reload.Installer;
import dev.wdproxy.runtime.reload.Reloader;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.SpillSpace;

/** Wires the server's parts to a kernel. None of them opens anything as it is made. */
final class ServerModule extends AbstractModule {
    private final Kernel kernel;

    ServerModule(Kernel kernel) {
        this.kernel = kernel;
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        binder().disableCircularProxies();
        bind(Kernel.class).toInstance(kernel);
        bind(ServerSettings.class).toInstance(kernel.settings());
        bind(HiveProperties.class).toInstance(kernel.hive());
        bind(AdminSettings.class).toInstance(kernel.admin());
        bind(Scheduler.class).toInstance(kernel.scheduler());
        bind(ProcessStatus.class).toInstance(kernel.status());
        bind(Generations.class).toInstance(kernel.generations());
        bind(SpillSpace.class).toInstance(kernel.spill());
        bind(Installer.class).toInstance(kernel.installer());
        bind(Reloader.class).toInstance(kernel.reloader());
        bind(Dispatcher.class).in(Singleton.class);
        bind(Listener.class).in(Singleton.class);
        bind(StatusPoller.class).in(Singleton.class);
        bind(FederationsApi.class).in(Singleton.class);
        bind(HttpPort.class).in(Singleton.class);
        bind(ChangeWatcher.class).in(Singleton.class);
        bind(LoggingSetup.class).in(Singleton.class);
        bind(Server.class).in(Singleton.class);
    }
}
