package dev.wdproxy.runtime.service;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import java.util.Map;
import java.util.function.Function;

/** A plugin's service, as one generation has configured it. */
public record ServiceRegistration(
        Link.Owner owner,
        PluginContext plugin,
        Class<?> type,
        Function<ServiceContext<?>, Service> factory,
        Object config,
        Map<String, Object> restartKeys) {}
