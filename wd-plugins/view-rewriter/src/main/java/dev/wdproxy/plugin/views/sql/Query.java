package dev.wdproxy.plugin.views.sql;

import dev.wdproxy.spi.Mapper;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A view's SQL, and the places where it names databases. Reading it takes linear time, and no recursion. */
public final class Query {
    private final String sql;
    private final Dialect dialect;
    private final List<Mention> mentions;
    private final Optional<String> unqualifiedTable;
    private final List<TableFunction> functionsThatMayNameTables;

    private Query(String sql, Dialect dialect, References references) {
        this.sql = sql;
        this.dialect = dialect;
        mentions = references.inOrder();
        unqualifiedTable = references.unqualifiedTable();
        functionsThatMayNameTables = references.functionsThatMayNameTables();
    }

    /**
     * Reads a query.
     *
     * @param defaultDatabase the canonical name of the database that unqualified tables are in, if that is known
     */
    public static Query read(String sql, Dialect dialect, @Nullable String defaultDatabase)
            throws UnreadableSqlException {
        References references = new References(dialect, defaultDatabase);
        new Scanner(sql, dialect, references).scan();
        return new Query(sql, dialect, references);
    }

    /** A table that it names without a database, if there is one. */
    public Optional<String> unqualifiedTable() {
        return unqualifiedTable;
    }

    public List<TableFunction> functionsThatMayNameTables() {
        return functionsThatMayNameTables;
    }

    /** The text with each reference's database replaced, and all else as it was. */
    public String renamed(Mapper<Reference, String> names) throws TException {
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (Mention mention : mentions) {
            String name = names.apply(mention.reference());
            if (!name.equals(mention.reference().database())) {
                text.append(sql, copied, mention.token().start()).append(mention.renamed(name, sql, dialect));
                copied = mention.token().end();
            }
        }
        return text.append(sql, copied, sql.length()).toString();
    }
}
