package com.example;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;

public final class Relocate implements Plugin {
    public record Config(String stored, String shown) {}

    @Override
    public void configure(PluginContext context) {
        context.config("relocate", Config.class).ifPresent(config -> {
            String stored = config.stored().replaceFirst("/$", "");
            String shown = config.shown().replaceFirst("/$", "");
            context.intercept(Stage.SHAPE, (call, chain) -> {
                // Clients alter what they have read, so the way in undoes the way out.
                Call restored = call.mapLocations(location -> move(location, shown, stored));
                return chain.proceed(restored).mapLocations(location -> move(location, stored, shown));
            });
        });
    }

    private static String move(String location, String from, String to) {
        return (location + "/").startsWith(from + "/") ? to + location.substring(from.length()) : location;
    }
}
