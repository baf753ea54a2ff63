package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Target;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;

/**
 * Puts the client's name for a database into its metastore's error. Spark, for one, looks for "Database NAME is not
 * empty". Only where Hive writes a database's name, since that name may also be an ordinary word.
 */
final class RenamedErrors {
    private static final Pattern NAME = Pattern.compile("(?<![\\w./-])[\\w-]++(?:\\.[\\w-]++){0,2}+(?!/|\\.\\w)");
    private static final Pattern AFTER_LEAD =
            Pattern.compile("(?i)(?<=database |database named |database '|database: |#)");

    /** The field of every exception in Hive's API. */
    private static final int MESSAGE = 1;

    private RenamedErrors() {}

    /** @param askedAs the client's names, by the metastore's */
    static TException of(TException failure, Map<String, String> askedAs, String catalog) {
        String text = failure.getMessage();
        // Any other type is wd's own, or a connection's.
        if (text == null || !(failure instanceof TApplicationException || failure instanceof TBase)) {
            return failure;
        }
        String changed = renamed(text, askedAs, catalog);
        if (changed.equals(text)) {
            return failure;
        }
        return failure instanceof TApplicationException application
                ? new TApplicationException(application.getType(), changed)
                : (TException) withMessage((TBase<?, ?>) failure, changed);
    }

    private static <T extends TBase<T, F>, F extends TFieldIdEnum> T withMessage(TBase<T, F> failure, String text) {
        T copy = failure.deepCopy();
        copy.setFieldValue(copy.fieldForId(MESSAGE), text);
        return copy;
    }

    private static String renamed(String text, Map<String, String> askedAs, String catalog) {
        Matcher lead = AFTER_LEAD.matcher(text).useTransparentBounds(true);
        return NAME.matcher(text).replaceAll(name -> {
            // Hive 2 and 3 say no more than the name of a database that they lack.
            boolean isDatabase = name.group().length() == text.length()
                    || lead.region(name.start(), name.end()).lookingAt();
            String[] parts = name.group().split("\\.", -1);
            boolean hasCatalog = parts.length > 1
                    && (parts[0].equals(catalog) || parts[0].equals(Target.DEFAULT_CATALOG))
                    && askedAs.containsKey(parts[1]);
            if (hasCatalog) {
                parts[1] = askedAs.get(parts[1]);
            } else if (parts.length == 2 || (parts.length == 1 && isDatabase)) {
                parts[0] = askedAs.getOrDefault(parts[0], parts[0]);
            }
            return Matcher.quoteReplacement(String.join(".", parts));
        });
    }
}
