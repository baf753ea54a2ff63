package dev.wdproxy.runtime.config;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ${NAME}} and {@code ${NAME:default}} from system properties and the environment. */
final class Placeholders {
    // A default may hold one more placeholder.
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.-]++)(?::((?:[^{}]|\\{[^{}]*+})*+))?}");

    private final Map<String, String> variables;

    Placeholders(Map<String, String> variables) {
        this.variables = variables;
    }

    /** For Hadoop, whose settings refer to each other so, an unknown name with a dot is left as it is. */
    String expand(String text, boolean forHadoop) {
        return PLACEHOLDER.matcher(text).replaceAll(match -> {
            String name = match.group(1);
            String value = variables.getOrDefault(
                    name, variables.get(name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT)));
            if (value == null && match.group(2) != null) {
                value = expand(match.group(2), forHadoop);
            }
            if (value == null && !(forHadoop && name.contains("."))) {
                throw new IllegalArgumentException("the variable " + name + " is not set, and has no default");
            }
            return Matcher.quoteReplacement(value == null ? match.group() : value);
        });
    }
}
