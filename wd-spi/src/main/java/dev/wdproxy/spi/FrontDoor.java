package dev.wdproxy.spi;

import java.util.Locale;
import java.util.Optional;

/**
 * The way by which a call entered wd. The runtime creates it, and it is immutable.
 *
 * @param plugin the plugin's name if the kind is {@link Kind#PLUGIN}, and otherwise empty
 */
public record FrontDoor(Kind kind, Optional<String> plugin) {
    /** The Thrift port, with any transport. */
    public static final FrontDoor THRIFT = new FrontDoor(Kind.THRIFT, Optional.empty());

    /** The program that embeds wd. */
    public static final FrontDoor EMBEDDER = new FrontDoor(Kind.EMBEDDER, Optional.empty());

    /** wd itself. */
    public static final FrontDoor WD = new FrontDoor(Kind.WD, Optional.empty());

    /** The {@link PluginContext#client} of the plugin with this name. */
    public static FrontDoor ofPlugin(String name) {
        return new FrontDoor(Kind.PLUGIN, Optional.of(name));
    }

    /** The name for logs: {@code thrift}, {@code embedder}, {@code wd}, or {@code plugin:} and the plugin's name. */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT)
                + plugin.map(name -> ":" + name).orElse("");
    }

    /** The kinds of front door. */
    public enum Kind {
        /** A client of the Thrift port. */
        THRIFT,
        /** A program that calls {@code Proxy.client}. */
        EMBEDDER,
        /** A plugin that calls {@link PluginContext#client} or {@link PluginContext#check}. */
        PLUGIN,
        /**
         * wd's own reads: status polls, commands and {@link PluginContext#reader}. They start behind the observers, so
         * only later stages see them.
         */
        WD
    }
}
