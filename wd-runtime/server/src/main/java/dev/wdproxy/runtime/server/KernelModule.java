package dev.wdproxy.runtime.server;

import com.google.inject.AbstractModule;
import dev.wdproxy.runtime.Kernel;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.Entrance;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.lifecycle.Step;
import dev.wdproxy.runtime.reload.Installer;
import dev.wdproxy.runtime.reload.Reloader;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.SpillSpace;
import java.time.Duration;

/** Binds the objects of a kernel, which is wired by hand so that a program can embed it without Guice. */
final class KernelModule extends AbstractModule {
    private final Kernel kernel;

    KernelModule(Kernel kernel) {
        this.kernel = kernel;
    }

    @Override
    protected void configure() {
        bind(Kernel.class).toInstance(kernel);
        bind(ServerSettings.class).toInstance(kernel.settings());
        bind(HiveProperties.class).toInstance(kernel.hive());
        bind(AdminSettings.class).toInstance(kernel.admin());
        bind(Scheduler.class).toInstance(kernel.scheduler());
        bind(ProcessStatus.class).toInstance(kernel.status());
        bind(Generations.class).toInstance(kernel.generations());
        bind(Entrance.class).toInstance(kernel.entrance());
        bind(SpillSpace.class).toInstance(kernel.spill());
        bind(Installer.class).toInstance(kernel.installer());
        bind(Reloader.class).toInstance(kernel.reloader());
        Step.CHAIN.bind(binder()).toInstance(new Part() {
            @Override
            public void start() {
                kernel.start();
            }

            @Override
            public void close() {
                kernel.close();
            }
        });
        // The kernel has started them with its first chain.
        Step.SERVICES.bind(binder()).toInstance(new Part() {
            @Override
            public boolean isReady() {
                return kernel.services().isReady();
            }

            @Override
            public void drain(Duration timeout) {
                kernel.services().drain();
            }

            @Override
            public void close() {
                kernel.services().close();
            }
        });
    }
}
