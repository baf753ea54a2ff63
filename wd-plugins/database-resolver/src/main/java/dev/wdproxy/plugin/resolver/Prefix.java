package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.naming.HivePattern;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.naming.Naming;
import dev.wdproxy.support.name.MarkedName;
import java.util.List;
import java.util.Optional;

/**
 * Puts a text before every name.
 *
 * @param optional whether a name is also taken without it, as on the primary, so that {@code default} still resolves
 */
record Prefix(String text, boolean optional) implements Naming {

    static boolean isValid(String text) {
        return text.isEmpty() || Names.isPlain(text);
    }

    @Override
    public Optional<String> ownName(String clientName) {
        if (!clientName.startsWith(text)) {
            return optional ? Optional.of(clientName) : Optional.empty();
        }
        // Hive would trim a blank and read a marker, and so reach a database that no rule has seen.
        String rest = clientName.substring(text.length());
        return rest.isEmpty() || rest.charAt(0) <= ' ' || MarkedName.isMarked(rest)
                ? Optional.empty()
                : Optional.of(rest);
    }

    @Override
    public List<String> clientNames(String ownName) {
        return List.of(text + ownName);
    }

    @Override
    public Optional<HivePattern> ownPattern(HivePattern clientPattern) {
        // For the same reason, a rest that Hive would read in another way is widened; the rows are matched again.
        return clientPattern
                .after(text)
                .map(rest -> rest.toString().matches("(?s)[@\\x00- ].*") ? HivePattern.ALL : rest);
    }
}
