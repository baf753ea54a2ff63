package dev.wdproxy.spi.config;

import dev.wdproxy.spi.Metastore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * One level of the configuration: the server file, or one metastore's entry. Asking for a key makes the plugin its
 * owner, and a key that nobody owns stops the start. So read every key at each {@code configure}, even one that is not
 * needed. The runtime implements it, for the thread that configures and starts plugins.
 *
 * <p>A value can be:
 *
 * <ul>
 *   <li>a {@code String}, {@code boolean}, {@code int}, {@code long}, {@code float}, {@code double}, {@code BigInteger},
 *       {@code BigDecimal} or enum;
 *   <li>a {@code Duration} ({@code 500ms}, {@code 5s}), {@link Size} or {@link Secret};
 *   <li>a {@code Path}, {@code URI}, {@code URL}, {@code UUID}, {@code Pattern}, {@code Charset}, {@code Locale} or
 *       {@code InetAddress}, which takes an IP address and never looks up a name;
 *   <li>an {@code Instant}, {@code LocalDate}, {@code LocalTime} or {@code ZoneId}, in ISO 8601 or by its id;
 *   <li>a class with {@code public static T parse(String)};
 *   <li>a {@code List}, {@code Set} or {@code Map<String, ?>} of values, or a record of them, to any depth.
 * </ul>
 *
 * <p>Any other type, such as {@code Class}, is an {@code IllegalArgumentException}. So is {@code Set<URL>}: comparing
 * URLs looks up their hosts, so prefer {@code URI}. Jackson's annotations have no effect.
 *
 * <p>A record's component {@code maxSize} is the key {@code max-size}. It is required unless it has a {@link Default},
 * or is an {@code Optional} or a collection, which are empty when the key is absent or null.
 *
 * <p>{@code parse} and a record's constructor may throw {@code IllegalArgumentException} with the reason. All mistakes
 * are reported together, with file and line, once every plugin is configured. Until then an invalid value reads as
 * absent.
 */
public interface Settings {
    /** The value of a key, which may be dotted; empty if it is absent or null. */
    <T> Optional<T> get(String key, Class<T> type);

    /** Several keys of this level at once, as the components of a record. */
    <T extends Record> T read(Class<T> type);

    /** As {@link Restricts}, for a key that is read with {@link #get}, or that restricts only in some set-ups. */
    void restricts(String key);

    /**
     * Has this plugin judge edits of a key, where {@link Restricts} is too coarse. Where the configurations before and
     * after an edit have both called this for a key, the comparison takes the place of that key's own mark.
     *
     * @param rules the key's meaning in this configuration, in any form
     * @param comparison gets the rules before and after, and says what has been loosened. It runs before the new chain's
     *     start hooks, may read from metastores, and must change nothing. A throw refuses the edit
     */
    <T> void compareEdits(String key, T rules, BiFunction<T, T, List<Loosening>> comparison);

    /**
     * Says that an item, from 0, of the list at a key restricts a database. If none of these metastores has a database of
     * that name, before any prefix or alias, the log and {@code wd check --connect} say so, since a misspelt rule protects nothing.
     */
    void expectDatabase(String key, int item, Collection<Metastore> metastores, String database);

    /** Reports a mistake at a key, which stops the start. Also for start hooks. */
    void reject(String key, String reason);

    /** The same for an item, from 0, of the list at a key. */
    void reject(String key, int item, String reason);

    /** Sets what the admin API shows for a key, if the value in effect differs from the one that was read. */
    void show(String key, String value);

    /** {@code file:line} of a key, or of this level if the key is absent. */
    String locate(String key);

    /** {@code file:line} of an item, from 0, of the list at a key; or of the key, if the list is written as one text. */
    String locate(String key, int item);
}
