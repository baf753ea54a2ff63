package dev.wdproxy.runtime.config;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ${NAME}} and {@code ${NAME:default}} from system properties and the environment. */
final class Placeholders {
    // A default may hold one more placeholder.
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.-]++)(?::((?:[^{}]|\\{[^{}]*+})*+))?}");

    private static final Set<String> HIVE_NAMESPACES = Set.of("env", "system", "hiveconf", "hivevar", "metaconf");

    private final Map<String, String> variables;

    Placeholders(Map<String, String> variables) {
        this.variables = variables;
    }

    /** With {@code forHadoop}, an unset variable is left in place, since Hive and filter hooks expand their own. */
    String expand(String text, boolean forHadoop) {
        return PLACEHOLDER.matcher(text).replaceAll(match -> {
            String name = match.group(1);
            if (forHadoop && HIVE_NAMESPACES.contains(name)) {
                return Matcher.quoteReplacement(match.group());
            }
            String value = variables.getOrDefault(
                    name, variables.get(name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT)));
            if (value == null && match.group(2) != null) {
                value = expand(match.group(2), forHadoop);
            }
            if (value == null && !forHadoop) {
                throw new IllegalArgumentException("the variable " + name + " is not set, and has no default");
            }
            return Matcher.quoteReplacement(value == null ? match.group() : value);
        });
    }
}
