package dev.wdproxy.runtime.config;

import java.util.List;

/** At the top level, so that a test can define it alone in another class loader. */
record PluginKeys(int size, List<PluginKeys> parts) {}
