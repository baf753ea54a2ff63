package dev.wdproxy.spi.naming;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Target;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;

/** Hides names in the text of a metastore's error, which keeps its type. Safe on any thread. */
final class ErrorTexts {
    private static final String HIDDEN = "(hidden)";

    /** The field of every exception in Hive's API. */
    private static final int MESSAGE = 1;

    /** Hive 4 lists the views that are built on a table. Their names may hold nearly any character. */
    private static final Pattern VIEWS = Pattern.compile("(?<=materialized views \\[).*(?=])");

    /**
     * {@code database.table}, perhaps after a catalog. Not a number, an address, "e.g.", or a part of a path or of a Java
     * name. Nor a function: Spark knows a missing one by "NAME does not exist".
     */
    private static final Pattern TABLE =
            Pattern.compile("(?<![\\w./@-])(?<![Ff]unction )(?![\\d.]++(?!\\w)|e\\.g\\.|i\\.e\\.)"
                    + "(?:([a-z0-9_]++)\\.)?([a-z0-9_-]++)\\.([a-z0-9_-]++)(?![\\w/(]|\\.\\w|:\\d)");

    /** The folder that Hive gives a database, and perhaps a table's within it, which another guard may have hidden. */
    private static final Pattern FOLDER =
            Pattern.compile("(?<=/)([a-z0-9_-]++)\\.db(?!\\w)(?:/([a-z0-9_-]++)|/\\(hidden\\))?");

    private ErrorTexts() {}

    /** The failure with another text. One of wd's own, or of a connection, is returned as it is. */
    private static TException edit(TException failure, Mapper<String, String> change) throws TException {
        String text = failure.getMessage();
        if (text == null || !(failure instanceof TApplicationException || failure instanceof TBase)) {
            return failure;
        }
        String changed = change.apply(text);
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

    /** A call's failure, with {@code (hidden)} in the place of each table that does not pass, and of its folder. */
    static TException hide(TException failure, Call call, Filter<Target> visible) throws TException {
        return edit(failure, text -> {
            String withoutViews = replace(VIEWS, text, list -> views(list.group(), call.catalog(), visible));
            String withoutFolders = replace(FOLDER, withoutViews, path -> folder(path, call.catalog(), visible));
            return replace(TABLE, withoutFolders, name -> isHidden(name, call, visible) ? HIDDEN : name.group());
        });
    }

    private static String folder(MatchResult path, String catalog, Filter<Target> visible) throws TException {
        Target named = new Target(catalog, path.group(1), path.group(2), false);
        if (visible.keeps(named)) {
            return path.group();
        }
        return visible.keeps(named.withoutTable()) ? path.group(1) + ".db/" + HIDDEN : HIDDEN;
    }

    private static String views(String list, String catalog, Filter<Target> visible) throws TException {
        // Their number is no business of the caller's either.
        Set<String> shown = new LinkedHashSet<>();
        for (String view : list.split(", ", -1)) {
            String[] parts = view.split("\\.", -1);
            shown.add(
                    parts.length == 2 && visible.keeps(new Target(catalog, parts[0], parts[1], false)) ? view : HIDDEN);
        }
        return String.join(", ", shown);
    }

    private static boolean isHidden(MatchResult name, Call call, Filter<Target> visible) throws TException {
        Predicate<String> isCatalog = part -> part.equals(call.catalog()) || part.equals(Target.DEFAULT_CATALOG);
        if (name.group(1) != null) {
            return isCatalog.test(name.group(1))
                    && !visible.keeps(new Target(name.group(1), name.group(2), name.group(3), false));
        }
        // Hive 4 writes a database as catalog.database.
        return !visible.keeps(new Target(call.catalog(), name.group(2), name.group(3), false))
                && !(isCatalog.test(name.group(2))
                        && visible.keeps(new Target(name.group(2), name.group(3), null, false)));
    }

    private static String replace(Pattern pattern, String text, Mapper<MatchResult, String> replacement)
            throws TException {
        StringBuilder result = new StringBuilder();
        Matcher matcher = pattern.matcher(text);
        while (matcher.find()) {
            matcher.appendReplacement(result, Matcher.quoteReplacement(replacement.apply(matcher)));
        }
        return matcher.appendTail(result).toString();
    }
}
