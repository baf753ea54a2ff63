package dev.wdproxy.plugin.views;

import static dev.wdproxy.spi.naming.Names.quoted;

import dev.wdproxy.plugin.views.sql.Dialect;
import dev.wdproxy.plugin.views.sql.Query;
import dev.wdproxy.plugin.views.sql.Reference;
import dev.wdproxy.plugin.views.sql.TableFunction;
import dev.wdproxy.plugin.views.sql.UnreadableSqlException;
import dev.wdproxy.spi.naming.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Takes one view's definition across wd, in one direction. */
final class Translation {
    /** Makes a name that no metastore allows, so that nothing is ever found under it. */
    private static final String OUT_OF_REACH = " (out of reach)";

    /** Each one may cost a question to a metastore. */
    private static final int MAX_DATABASES = 256;

    private static final Pattern QUALIFIER = Pattern.compile("(?<![\\w-])([\\w-]++)[`\"]?\\s*+\\.");

    enum Direction {
        TO_CLIENT,
        TO_METASTORE
    }

    private final Definition view;
    private final Direction direction;
    private final DatabaseNames names;
    private final Catalogs catalogs;
    private final Set<String> seen = new HashSet<>();

    Translation(Definition view, Direction direction, DatabaseNames names, Catalogs catalogs) {
        this.view = view;
        this.direction = direction;
        this.names = names;
        this.catalogs = catalogs;
    }

    /**
     * The translated definition.
     *
     * @throws UnsafeViewException if it might mean other tables than it did
     */
    Definition result() throws TException {
        String text = view.text();
        String translated = TrinoView.isEncoded(text) ? trino(text) : sql(text, view.dialect(), view.defaults());
        if (direction == Direction.TO_METASTORE && view.properties().containsKey(Definition.STORAGE_SCHEMA)) {
            rename(view.properties().get(Definition.STORAGE_SCHEMA));
        }
        return view.with(
                text.equals(view.original()) ? translated : forShow(view.original()),
                text.equals(view.expanded()) ? translated : forShow(view.expanded()),
                properties());
    }

    /** The properties alone, which never fail: a view that cannot run still needs them right to be dropped. */
    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>(view.properties());
        if (catalogs.kind(null, view.defaults()) == Catalogs.Kind.METASTORE) {
            for (String key :
                    List.of(Definition.SPARK_DATABASE, Definition.SPARK_2_DATABASE, Definition.STORAGE_SCHEMA)) {
                properties.computeIfPresent(key, (unused, database) -> renameIfReachable(database));
            }
        }
        return properties;
    }

    /** A text that no engine runs is no reason to fail. */
    private @Nullable String forShow(@Nullable String text) {
        try {
            return text == null
                    ? null
                    : Query.read(text, view.dialect(), view.defaults().database())
                            .renamed(reference -> rename(reference, view.defaults()));
        } catch (UnreadableSqlException | TException e) {
            return text;
        }
    }

    private String trino(String text) throws TException {
        Optional<TrinoView> decoded = TrinoView.decode(text);
        if (decoded.isEmpty()) {
            if (names.home.isPrimary()) {
                return text;
            }
            throw new UnsafeViewException("its encoded definition is damaged");
        }
        TrinoView trino = decoded.get();
        Namespace defaults = trino.defaults();
        Map<TrinoView.Text, String> changes = new HashMap<>();
        changes.put(trino.sql(), sql(trino.sql().value(), Dialect.TRINO, defaults));
        if (trino.schema() != null && catalogs.kind(null, defaults) == Catalogs.Kind.METASTORE) {
            changes.put(trino.schema(), renameIfReachable(trino.schema().value()));
        }
        for (TrinoView.Schema schema : trino.others()) {
            String name = schema.name().value();
            if (catalogs.kind(new Namespace(schema.catalog(), name).catalog(), defaults) == Catalogs.Kind.METASTORE) {
                changes.put(schema.name(), schema.isOnPath() ? renameIfReachable(name) : rename(name));
            }
        }
        return trino.encode(changes);
    }

    private String sql(String text, Dialect dialect, Namespace defaults) throws TException {
        Query query;
        try {
            query = Query.read(text, dialect, defaults.database());
        } catch (UnreadableSqlException e) {
            requireHarmless(text, defaults, "its text " + e.getMessage());
            return text;
        }
        if (query.unqualifiedTable().isPresent()) {
            requireDefaultDatabase(query.unqualifiedTable().get(), defaults);
        }
        for (TableFunction function : query.functionsThatMayNameTables()) {
            requireHarmless(function, defaults);
        }
        return query.renamed(reference -> rename(reference, defaults));
    }

    /** Strings are never rewritten, and only the function knows which of them are names. */
    private void requireHarmless(TableFunction function, Namespace defaults) throws TException {
        List<String> name = function.name();
        if (name.size() > 1
                && catalogs.kind(name.size() > 2 ? name.get(0) : null, defaults) == Catalogs.Kind.EXTERNAL) {
            return;
        }
        String problem = "its table function " + quoted(String.join(".", name)) + " may name a table in a string";
        for (String string : function.strings()) {
            // A string without a dot may be a database by itself.
            requireHarmless(string.contains(".") ? string : string + ".", defaults, problem);
        }
    }

    /** The primary's text can stay as it is, if all that looks like a qualifier can. */
    private void requireHarmless(String text, Namespace defaults, String problem) throws TException {
        if (!names.home.isPrimary()) {
            throw new UnsafeViewException(problem);
        }
        for (Matcher qualifier = QUALIFIER.matcher(text); qualifier.find(); ) {
            requireAlike(qualifier.group(1), problem);
        }
        requireDefaultDatabase("", defaults);
    }

    /** Without a recorded default, the reader's session decides, and sessions start on the primary. */
    private void requireDefaultDatabase(String table, Namespace defaults) throws TException {
        if (catalogs.kind(null, defaults) == Catalogs.Kind.EXTERNAL) {
            return;
        }
        if (defaults.database() != null) {
            rename(defaults.database());
        } else if (!names.home.isPrimary()) {
            throw new UnsafeViewException("it does not say which database table " + quoted(table) + " is in");
        }
    }

    private String rename(Reference reference, Namespace defaults) throws TException {
        String database = reference.database();
        return switch (catalogs.kind(reference.catalog(), defaults)) {
            case EXTERNAL -> database;
            case METASTORE ->
                view.isIceberg()
                        ? requireAlike(database, "it is an Iceberg view, whose file wd cannot rewrite")
                        : rename(database);
            case UNKNOWN -> {
                String catalog = Objects.requireNonNull(reference.catalog());
                String problem = "it uses catalog " + quoted(catalog) + ", which is in neither "
                        + Catalogs.METASTORE_KEY + " nor " + Catalogs.EXTERNAL_KEY;
                if (reference.catalogMayBeDatabase()) {
                    requireAlike(catalog, problem);
                }
                yield requireAlike(database, problem);
            }
        };
    }

    /** Returns the name, which has to stay as it is. */
    private String requireAlike(String written, String problem) throws TException {
        String name = counted(written);
        boolean storesClientName =
                direction == Direction.TO_METASTORE && !names.home.isPrimary() && names.isPrefixedOrAlias(name);
        if (storesClientName || !names.readsAlike(name)) {
            throw new UnsafeViewException(problem + ", and " + quoted(name) + " means one thing on metastore "
                    + quoted(names.home.name()) + " and another through wd");
        }
        return written;
    }

    private String rename(String written) throws TException {
        String name = counted(written);
        String renamed = direction == Direction.TO_CLIENT ? names.toClient(name) : names.toOwn(name);
        return renamed.equals(name) ? written : renamed;
    }

    /** For a database that no table is looked up in, such as the one that happened to be current at creation. */
    private String renameIfReachable(String name) {
        if (direction == Direction.TO_METASTORE && name.endsWith(OUT_OF_REACH)) {
            return name.substring(0, name.length() - OUT_OF_REACH.length());
        }
        try {
            return rename(name);
        } catch (TException e) {
            return direction == Direction.TO_CLIENT ? name + OUT_OF_REACH : name;
        }
    }

    private String counted(String written) throws UnsafeViewException {
        String name = Names.canonical(written);
        if (seen.add(name) && seen.size() > MAX_DATABASES) {
            throw new UnsafeViewException("it names more than " + MAX_DATABASES + " databases");
        }
        return name;
    }
}
