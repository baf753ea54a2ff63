package dev.wdproxy.spi;

import java.util.Locale;

/** Derives {@link Plugin#name} once for each class, since ordering the plugins asks for it thousands of times. */
final class DefaultPluginNames extends ClassValue<String> {
    static final DefaultPluginNames CACHE = new DefaultPluginNames();

    private DefaultPluginNames() {}

    @Override
    protected String computeValue(Class<?> type) {
        return type.getSimpleName()
                .replaceFirst("(?<=.)Plugin$", "")
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])", "-")
                .toLowerCase(Locale.ROOT);
    }
}
