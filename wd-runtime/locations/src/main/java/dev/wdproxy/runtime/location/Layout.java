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

/** Where Hive and the engines put files, and whose files a metastore deletes and moves. */
final class Layout {
    static final String DEFAULT_DATABASE = "default";
    static final String DATABASE_SUFFIX = ".db";

    /** Trino's unique folders, Spark's placeholders, and Hive 4's soft deletes. */
    private static final Pattern TABLE_SUFFIX = Pattern.compile("(?:-[0-9a-f]{32}|-__PLACEHOLDER__|\\.v\\d+)\\z");

    private static final Pattern ESCAPE = Pattern.compile("-(\\d{2,4})-");
    private static final Set<String> PLAIN_TYPES = Set.of("MANAGED_TABLE", "EXTERNAL_TABLE");
    private static final Set<String> OBJECT_STORES = Set.of("s3", "gs", "abfs", "adl", "oss", "cos", "cosn", "obs");

    private Layout() {}

    /** The name of the table whose default folder is called so. */
    static String tableIn(String segment) {
        return ESCAPE.matcher(TABLE_SUFFIX.matcher(segment).replaceFirst(""))
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1)))))
                .toLowerCase(Locale.ROOT);
    }

    /** What a table's default folder is called. */
    static String segmentOf(String table) {
        return table.chars()
                .mapToObj(c -> Character.isLetterOrDigit(c) || c == '_' ? Character.toString(c) : "-" + c + "-")
                .collect(Collectors.joining());
    }

    /** Whether a drop or a rename has the metastore delete or move the table's files. */
    static boolean ownsFiles(Table table) {
        return !isTrue(table, "EXTERNAL")
                || !PLAIN_TYPES.contains(requireNonNullElse(table.getTableType(), "MANAGED_TABLE"))
                || isTrue(table, "external.table.purge")
                || isTransactional(table)
                || isTrue(table, "TRANSLATED_TO_EXTERNAL");
    }

    /** Here Hive goes by the type alone, and Hive 2 stores a table with a lower-case {@code EXTERNAL=true} as managed. */
    static boolean movesPartitions(Table table) {
        return ownsFiles(table) || !"EXTERNAL_TABLE".equals(table.getTableType());
    }

    /** Whether nothing says that the files are the table's own, and not those of another that it reads. */
    static boolean onlyReads(Table table) {
        return !ownsFiles(table) && parameter(table, METADATA_LOCATION).isEmpty();
    }

    /** If it is set, the metastore drops old partitions, with their files, unasked. */
    static String retention(Table table) {
        return parameter(table, "partition.retention.period");
    }

    /** The settings by which the metastore deletes files unasked, in compactions too. Empty if it does not. */
    static List<Object> upkeep(Table table) {
        boolean compacts = isTransactional(table);
        boolean expires = !retention(table).isEmpty();
        return compacts || expires
                ? List.of(compacts, retention(table), expires && isTrue(table, "discover.partitions"))
                : List.of();
    }

    private static String parameter(Table table, String key) {
        return table.isSetParameters() ? table.getParameters().getOrDefault(key, "") : "";
    }

    /** Empty if there is none. */
    static String location(@Nullable StorageDescriptor storage) {
        return storage == null ? "" : requireNonNullElse(storage.getLocation(), "");
    }

    /** Where a table's files are. Spark keeps its own tables' folder in the option {@code path}. */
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

    /** What a drop deletes: for an archived partition, that is where it was before. */
    static List<String> locationsOf(Partition partition) {
        Map<String, String> parameters = requireNonNullElse(partition.getParameters(), Map.of());
        return given(location(partition.getSd()), parameters.get("original_location"));
    }

    static List<String> locationsOf(Database database) {
        return given(database.getLocationUri(), database.getManagedLocationUri());
    }

    static List<String> given(@Nullable String first, @Nullable String second) {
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

    /** Whether a location surely lies in another, or is spelt the same. */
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

    /** Whether its name means the same files everywhere. A disk's or an HDFS name service's need not. */
    static boolean isGlobal(Folder folder) {
        return OBJECT_STORES.contains(folder.scheme());
    }

    /** The folder, with the scheme and authority that it leaves out taken from another. */
    static Folder qualified(Folder folder, Folder base) {
        boolean isOnBase = folder.authority().isEmpty()
                && (folder.scheme().isEmpty() || folder.scheme().equals(base.scheme()));
        return isOnBase ? new Folder(base.scheme(), base.authority(), folder.segments()) : folder;
    }
}
