package dev.wdproxy.spi.connect;

import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.spi.Advanced;
import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a server supports, as far as wd has detected. Vendors backport features from later releases, so check
 * {@link #has} and {@link #mayHave} instead of the version. It is immutable.
 *
 * @param version the release whose struct layouts the server uses. Any release before 2.3 is reported as 2.3
 * @param missing the methods that the server is known to lack
 * @param defaultCatalog the server's {@code metastore.catalog.default}, which it uses for names without a catalog
 */
public record Abilities(HiveVersion version, Set<Feature> features, Set<Operation> missing, String defaultCatalog) {
    public Abilities {
        features = features.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(features));
        missing = Set.copyOf(missing);
    }

    /** Creates the abilities of a server whose default catalog is {@code hive}. */
    public Abilities(HiveVersion version, Set<Feature> features, Set<Operation> missing) {
        this(version, features, missing, Target.DEFAULT_CATALOG);
    }

    /** The abilities of an unmodified Apache release. */
    public static Abilities of(HiveVersion version) {
        return new Abilities(
                version,
                Stream.of(Feature.values())
                        .filter(feature -> feature.existsIn(version))
                        .collect(Collectors.toSet()),
                Operations.all().stream()
                        .filter(operation -> !operation.existsIn(version))
                        .collect(Collectors.toSet()));
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    /**
     * False if the server is known to lack a method. If true, the server may still answer {@code UNKNOWN_METHOD}, in
     * which case nothing has run.
     */
    public boolean mayHave(Operation operation) {
        return !missing.contains(operation);
    }

    /** True if the server can read partition expressions in this format. */
    @Advanced(Audience.TRANSLATOR)
    public boolean reads(ExpressionFormat format) {
        return switch (format) {
            case BEFORE_HIVE_4 -> has(Feature.OLDER_EXPRESSIONS);
            case HIVE_4, HIVE_4_PLAIN -> has(Feature.HIVE_4_EXPRESSIONS);
            case UNKNOWN -> false;
        };
    }

    /**
     * True for a Hive 3 build with features from Hive 4. Behaviour that wd cannot probe, such as its wildcards, may
     * follow either version.
     */
    @Advanced({Audience.ROUTER, Audience.TRANSLATOR})
    public boolean isMixed() {
        return !version.isAtLeast(V4_0_0) && has(Feature.TABLE_TRANSLATION);
    }

    /** Describes the release, in words that can follow "Hive". */
    @Override
    public String toString() {
        if (isMixed()) {
            return version + " with parts of Hive 4";
        }
        return has(Feature.HIVE_2_OPTIONS) ? version.toString() : "before " + version;
    }
}
