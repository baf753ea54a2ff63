package dev.wdproxy.runtime.identity;

import static dev.wdproxy.spi.naming.Names.quoted;

import com.google.common.base.CharMatcher;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Normalizes users' names, so that a metastore and wd's rules see the same user. */
final class UserNames {
    private static final String KEY = "user-name-patterns";
    private static final int MAX_LENGTH = 1024;

    /** Hadoop takes a name with one of these for a principal, and by default keeps only what comes before it. */
    private static final CharMatcher SEPARATOR = CharMatcher.anyOf("/@");

    /** Outer spaces, which HTTP and SQL drop, and characters that are invisible or not valid in UTF-8. */
    private static final Pattern MISLEADING = Pattern.compile("^ | \\z|[\\p{Cc}\\p{Cf}\\p{Cs}]|[\\p{Z}&&[^ ]]");

    /** A pattern that can match only the names of one realm, as {@code (.*)@corp\.example} does. */
    private static final Pattern ONE_REALM = Pattern.compile("(?!.*(?:\\||\\(\\?)).*@((?:[\\w.-]|\\\\\\.)++)");

    private final List<Pattern> patterns = new ArrayList<>();

    UserNames(List<String> written, Settings settings) {
        for (String text : written) {
            try {
                Pattern pattern = Pattern.compile(text);
                if (pattern.matcher("").groupCount() != 1) {
                    settings.reject(KEY, quoted(text) + " must have exactly one group, which is the user's name");
                }
                patterns.add(pattern);
            } catch (PatternSyntaxException e) {
                settings.reject(KEY, quoted(text) + " is no regular expression: " + e.getDescription());
            }
        }
        settings.compareEdits(KEY, written, UserNames::renamed);
    }

    /** The first match wins, so deleting a pattern can make a later one map its names to other users. */
    private static List<Loosening> renamed(List<String> before, List<String> after) {
        List<Loosening> found = new ArrayList<>();
        for (int i = 0; i < before.size(); i++) {
            String pattern = before.get(i);
            if (!after.contains(pattern)
                    && before.subList(i + 1, before.size()).stream()
                            .anyMatch(later -> after.contains(later) && mayOverlap(pattern, later))) {
                found.add(Loosening.grant("hands the names of " + quoted(pattern) + " to another of " + KEY));
            }
        }
        return found;
    }

    private static boolean mayOverlap(String one, String other) {
        Matcher first = ONE_REALM.matcher(one);
        Matcher second = ONE_REALM.matcher(other);
        return !first.matches()
                || !second.matches()
                || first.group(1).replace("\\", "").equals(second.group(1).replace("\\", ""));
    }

    /** An authenticated name. Its realm tells users apart, so only a configured pattern may remove it. */
    String proven(String name) throws CallRefusedException {
        if (SEPARATOR.matchesNoneOf(name) || name.length() > MAX_LENGTH) {
            return plain(name, name);
        }
        for (Pattern pattern : patterns) {
            Matcher matcher = pattern.matcher(name);
            if (matcher.matches()) {
                return plain(Objects.toString(matcher.group(1), ""), name);
            }
        }
        throw new CallRefusedException("the name " + quoted(name)
                + " matches none of user-name-patterns, and a metastore would cut it short at '@' or '/'");
    }

    /** An unauthenticated name, shortened. After a kinit, Hive's client sends its full principal. */
    static String claimed(String name) throws CallRefusedException {
        return plain(shortened(name), name);
    }

    static String shortened(String name) {
        int end = SEPARATOR.indexIn(name);
        return end < 0 ? name : name.substring(0, end);
    }

    private static String plain(String user, String given) throws CallRefusedException {
        if (user.isEmpty()
                || user.length() > MAX_LENGTH
                || SEPARATOR.matchesAnyOf(user)
                || MISLEADING.matcher(user).find()) {
            throw new CallRefusedException(quoted(given) + " gives no user's name, which has 1 to " + MAX_LENGTH
                    + " characters, and no '@', '/', outer blank or invisible character");
        }
        return user;
    }
}
