package dev.wdproxy.spi.partition;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values in one partition name, such as {@code day=2024-01-31/path=a%2Fb}. It is not thread-safe. */
public final class PartitionName {
    private final String defaultName;
    private final @Nullable String[] texts;
    private final @Nullable Object[] values;
    private final boolean[] parsed;

    /**
     * Splits a name into its values.
     *
     * @param defaultName the text that stands for NULL, usually {@code __HIVE_DEFAULT_PARTITION__}
     */
    public PartitionName(String name, List<PartitionKey> keys, String defaultName) {
        this.defaultName = defaultName;
        texts = new String[keys.size()];
        values = new Object[keys.size()];
        parsed = new boolean[keys.size()];
        String[] parts = name.split("/", -1);
        for (int i = 0; parts.length == keys.size() && i < parts.length; i++) {
            texts[i] = unescape(parts[i].substring(parts[i].indexOf('=') + 1));
        }
    }

    public boolean isDefault(PartitionKey key) {
        return defaultName.equals(texts[key.index()]);
    }

    /** A key's value as unescaped text. Null if the name has more or fewer parts than there are keys. */
    public @Nullable String text(PartitionKey key) {
        return texts[key.index()];
    }

    /** A key's parsed value. Null if it is not valid for the key's type. */
    public @Nullable Object value(PartitionKey key) {
        String text = text(key);
        if (!parsed[key.index()] && text != null) {
            parsed[key.index()] = true;
            values[key.index()] = key.parse(text);
        }
        return values[key.index()];
    }

    private static String unescape(String escaped) {
        StringBuilder text = new StringBuilder(escaped.length());
        for (int i = 0; i < escaped.length(); i++) {
            if (escaped.charAt(i) == '%'
                    && i + 2 < escaped.length()
                    && HexFormat.isHexDigit(escaped.charAt(i + 1))
                    && HexFormat.isHexDigit(escaped.charAt(i + 2))) {
                text.append((char) HexFormat.fromHexDigits(escaped, i + 1, i + 3));
                i += 2;
            } else {
                text.append(escaped.charAt(i));
            }
        }
        return text.toString();
    }
}
