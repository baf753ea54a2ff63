package dev.wdproxy.runtime.location;

import static dev.wdproxy.support.table.TableParameters.METADATA_LOCATION;
import static dev.wdproxy.support.table.TableParameters.isTransactional;
import static dev.wdproxy.support.table.TableParameters.isTrue;
import static java.util.Objects.requireNonNullElse;

import dev.wdproxy.support.storage.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Hive's and the engines' rules for where files go, and for which tables' files a metastore deletes and moves. */
final class Layout {
    static final String DEFAULT_DATABASE = "default";
    static final String DATABASE_SUFFIX = ".db";

    /**
     * Matches what is appended to a folder's name by Trino's unique locations, Spark's placeholders and Hive 4's soft
     * deletes.
     */
    private static final Pattern TABLE_SUFFIX = Pattern.compile("(?:-[0-9a-f]{32}|-__PLACEHOLDER__|\\.v\\d+)\\z");

    private static final Pattern ESCAPE = Pattern.compile("-(\\d{2,4})-");
    private static final Set<String> PLAIN_TYPES = Set.of("MANAGED_TABLE", "EXTERNAL_TABLE");
    private static final Set<String> OBJECT_STORES = Set.of("s3", "gs", "abfs", "adl", "oss", "cos", "cosn", "obs");

    private Layout() {}

    /** The name of the table whose default folder has this name. */
    static String tableNameOf(String segment) {
        return ESCAPE.matcher(TABLE_SUFFIX.matcher(segment).replaceFirst(""))
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1)))))
                .toLowerCase(Locale.ROOT);
    }

    /** The name of a table's default folder. */
    static String folderNameOf(String table) {
        return table.chars()
                .mapToObj(c -> Character.isLetterOrDigit(c) || c == '_' ? Character.toString(c) : "-" + c + "-")
                .collect(Collectors.joining());
    }

    /** True if dropping or renaming the table makes the metastore delete or move its files. */
    static boolean ownsFiles(Table table) {
        return !isTrue(table, "EXTERNAL")
                || !PLAIN_TYPES.contains(requireNonNullElse(table.getTableType(), "MANAGED_TABLE"))
                || isTrue(table, "external.table.purge")
                || isTransactional(table)
                || isTrue(table, "TRANSLATED_TO_EXTERNAL");
    }

    /**
     * True if renaming a partition moves its files. For that Hive looks only at the table's type, and Hive 2 stores a
     * table with a lower-case {@code EXTERNAL=true} as managed.
     */
    static boolean movesPartitions(Table table) {
        return ownsFiles(table) || !"EXTERNAL_TABLE".equals(table.getTableType());
    }

    /** True for an external table with no Iceberg metadata, which may be reading another table's files. */
    static boolean onlyReads(Table table) {
        return !ownsFiles(table) && parameter(table, METADATA_LOCATION).isEmpty();
    }

    /** The table's retention period. If one is set, the metastore drops old partitions and their files by itself. */
    static String retention(Table table) {
        return parameter(table, "partition.retention.period");
    }

    /**
     * The settings that make the metastore delete the table's files by itself, in compaction or retention. Empty if
     * none.
     */
    static List<Object> cleanupSettings(Table table) {
        boolean compacts = isTransactional(table);
        boolean expires = !retention(table).isEmpty();
        return compacts || expires
                ? List.of(compacts, retention(table), expires && isTrue(table, "discover.partitions"))
                : List.of();
    }

    private static String parameter(Table table, String key) {
        return table.isSetParameters() ? table.getParameters().getOrDefault(key, "") : "";
    }

    /** The location, or an empty string if there is none. */
    static String location(@Nullable StorageDescriptor storage) {
        return storage == null ? "" : requireNonNullElse(storage.getLocation(), "");
    }

    /** The folders of a table's files. Spark stores the folder of its own tables in the SerDe option {@code path}. */
    static List<Folder> foldersOf(Table table) {
        List<String> locations = new ArrayList<>(List.of(location(table.getSd())));
        if (table.isSetSd()
                && table.getSd().isSetSerdeInfo()
                && table.getSd().getSerdeInfo().isSetParameters()) {
            table.getSd().getSerdeInfo().getParameters().forEach((key, value) -> {
                if (key.equalsIgnoreCase("path")) {
                    locations.add(value);
                }
            });
        }
        return parseAll(locations);
    }

    /** The locations that dropping a partition deletes. For an archived partition they include the original one. */
    static List<String> locationsOf(Partition partition) {
        Map<String, String> parameters = requireNonNullElse(partition.getParameters(), Map.of());
        return nonEmpty(location(partition.getSd()), parameters.get("original_location"));
    }

    static List<String> locationsOf(Database database) {
        return nonEmpty(database.getLocationUri(), database.getManagedLocationUri());
    }

    static List<String> nonEmpty(@Nullable String first, @Nullable String second) {
        return Stream.of(requireNonNullElse(first, ""), requireNonNullElse(second, ""))
                .filter(location -> !location.isEmpty())
                .toList();
    }

    static List<Folder> parseAll(List<String> locations) {
        return locations.stream()
                .map(Folder::parse)
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    /** True if a location certainly lies in {@code outer}, or is the same string. */
    static boolean isWithin(String location, String outer) {
        Optional<Folder> folder = Folder.parse(location);
        return location.equals(outer)
                || (folder.isPresent()
                        && Folder.parse(outer)
                                .filter(parent -> parent.contains(folder.get()))
                                .isPresent());
    }

    static boolean overlap(Folder one, Folder other) {
        return one.mayContain(other) || other.mayContain(one);
    }

    /** True if the folder's URI means the same files on every cluster. A local path or an HDFS name service may not. */
    static boolean isGlobal(Folder folder) {
        return OBJECT_STORES.contains(folder.scheme());
    }

    /** Fills in a folder's missing scheme and authority from {@code base}. */
    static Folder qualified(Folder folder, Folder base) {
        boolean isOnBase = folder.authority().isEmpty()
                && (folder.scheme().isEmpty() || folder.scheme().equals(base.scheme()));
        return isOnBase ? new Folder(base.scheme(), base.authority(), folder.segments()) : folder;
    }
}
