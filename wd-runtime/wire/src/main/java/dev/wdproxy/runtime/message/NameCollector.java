package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.support.name.MarkedName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Collects the databases and tables that a message names. In a call's arguments it also makes each name canonical. */
final class NameCollector implements NameVisitor {
    // Estimated heap sizes in bytes. A target's includes its slot in a list.
    private static final int TARGET = 40;
    private static final int SET_ENTRY = 56;
    private static final int STRING = 48;

    private final MemoryCounter counter;
    private @Nullable Target lastCounted;
    private final boolean isCall;
    private final boolean writes;
    private final String defaultCatalog;
    // Nearly every call names only its subject, and then neither set is allocated.
    private Set<Target> targets = Set.of();
    private Set<Target> tablesWithoutDatabase = Set.of();
    private @Nullable Frame frame;
    private @Nullable Target subject;
    private int subjectRank = Integer.MAX_VALUE;

    private @Nullable String firstCatalog;
    private @Nullable String pattern;
    private Set<ExpressionFormat> expressionFormats = Set.of();
    private int textsWithDatabases;
    private long plainDatabaseAt = -1;
    private @Nullable MarkedName lastDatabase;
    private boolean hasMarkers;

    private boolean inTransaction;
    private boolean writesNamed;
    private boolean writesUnnamed;

    private NameCollector(boolean isCall, boolean writes, String defaultCatalog, MemoryCounter counter) {
        this.counter = counter;
        this.isCall = isCall;
        this.defaultCatalog = defaultCatalog;
        this.writes = writes;
    }

    static NameCollector ofCall(boolean writes, String defaultCatalog, MemoryCounter counter) {
        return new NameCollector(true, writes, defaultCatalog, counter);
    }

    static NameCollector ofReply(MemoryCounter counter) {
        return new NameCollector(false, false, Target.DEFAULT_CATALOG, counter);
    }

    @Override
    public boolean wantsTablesAndCatalogs() {
        return true;
    }

    @Override
    public void enter(boolean referenced) {
        frame = new Frame(frame, referenced, writes);
    }

    @Override
    public void text(Role role, long position) {
        if (role != Role.TABLE && role != Role.CATALOG) {
            textsWithDatabases++;
            plainDatabaseAt = role == Role.DATABASE ? position : -1;
        }
    }

    @Override
    public String name(Role role, Field field, String text) throws ProxyException {
        Frame current = current();
        if (role == Role.CATALOG) {
            current.catalog = Names.canonical(text);
            noteCatalog(current.catalog);
            return text;
        }
        if (role == Role.TABLE) {
            String table = Names.canonical(text);
            Named named = current.named(field);
            if (!table.isEmpty()) {
                // A list's names, duplicates included, stay in memory until its struct ends.
                if (!named.tables.isEmpty()) {
                    long size = sizeOf(table);
                    named.counted += size;
                    counter.add(size);
                }
                named.tables.add(table);
            }
            return isCall ? table : text;
        }
        MarkedName marked = MarkedName.parse(text);
        if (isCall && !marked.isUnambiguous()) {
            throw new CallRefusedException(
                    field.name() + " " + Names.quoted(text) + " is neither a name nor @catalog#name");
        }
        hasMarkers |= marked.catalog() != null;
        noteCatalog(marked.catalog());
        if (role == Role.DATABASE_PATTERN) {
            pattern = marked.name();
        } else {
            Named named = current.named(field);
            // In a list of databases, each name is a separate target.
            if (named.database != null && field.type().wire() == TType.LIST) {
                emit(current, named);
            }
            named.database = marked;
            lastDatabase = marked;
        }
        return isCall ? marked.toString() : text;
    }

    @Override
    public void ambiguous(Field field, String text) throws CallRefusedException {
        if (isCall) {
            throw new CallRefusedException(field.name() + " " + Names.quoted(text) + " is not database.table");
        }
    }

    private void noteCatalog(@Nullable String catalog) {
        if (firstCatalog == null && catalog != null && !catalog.isEmpty()) {
            firstCatalog = catalog;
        }
    }

    @Override
    public void nonNameField(Role role, long value) {
        switch (role) {
            case TRANSACTION -> inTransaction |= value > 0;
            case UNNAMED_WRITE -> writesUnnamed = true;
            case LOCK_TYPE -> current().writes |= value != LockType.SHARED_READ.getValue();
            case LOCK_OPERATION ->
                current().writes |= value != DataOperationType.SELECT.getValue()
                        && value != DataOperationType.UNSET.getValue()
                        && value != DataOperationType.NO_TXN.getValue();
            default -> throw new IllegalArgumentException(role + " is not a fact");
        }
    }

    @Override
    public void expression(ExpressionFormat format) {
        Set<ExpressionFormat> formats = EnumSet.of(format);
        formats.addAll(expressionFormats);
        expressionFormats = Set.copyOf(formats);
    }

    @Override
    public void leave() throws ProxyException {
        Frame ended = current();
        frame = ended.parent;
        emit(ended, ended.first);
        emit(ended, ended.second);
    }

    private void emit(Frame struct, @Nullable Named named) throws ProxyException {
        if (named == null) {
            return;
        }
        MarkedName marked = named.database;
        String catalog = marked != null && marked.catalog() != null ? marked.catalog() : struct.catalog;
        if (catalog == null || catalog.isEmpty()) {
            catalog = defaultCatalog;
        }
        String database = marked == null || marked.name() == null ? "" : marked.name();
        boolean referenced = struct.referenced || named.referenced;
        boolean written = isCall && struct.writes && !referenced;
        // The outermost name is the call's subject, although a struct ends only after the structs within it.
        int rank = struct.depth + (referenced ? 1000 : 0);

        if (named.tables.isEmpty()) {
            add(new Target(catalog, database, null, written), rank);
        }
        for (String table : named.tables) {
            if (named.counted > 0) {
                // From here on, the name is charged as part of its target.
                long size = Math.min(sizeOf(table), named.counted);
                named.counted -= size;
                counter.add(-size);
            }
            add(new Target(catalog, database, table, written), rank);
        }
    }

    private void add(Target target, int rank) throws ProxyException {
        if (!target.database().isEmpty()) {
            if (subject != null) {
                targets = with(targets.isEmpty() ? with(targets, subject) : targets, target);
            }
            writesNamed |= target.isWritten();

            if (rank < subjectRank) {
                subject = target;
                subjectRank = rank;
            }
        } else if (target.table() != null) {
            tablesWithoutDatabase = with(tablesWithoutDatabase, target);
        }
    }

    private Set<Target> with(Set<Target> known, Target target) throws ProxyException {
        Set<Target> all = known.isEmpty() ? new LinkedHashSet<>() : known;
        if (all.add(target)) {
            Target last = lastCounted;
            counter.add(SET_ENTRY
                    + TARGET
                    + sizeOf(target.table())
                    + sizeUnlessShared(target.database(), last == null ? null : last.database())
                    + sizeUnlessShared(target.catalog(), last == null ? null : last.catalog()));
            lastCounted = target;
        }
        return all;
    }

    @SuppressWarnings("ReferenceEquality") // The tables of one list share one database String instance.
    private static long sizeUnlessShared(String text, @Nullable String counted) {
        return text == counted ? 0 : sizeOf(text);
    }

    private static long sizeOf(@Nullable String text) {
        return text == null ? 0 : STRING + (CharMatcher.ascii().matchesAllOf(text) ? 1L : 2L) * text.length();
    }

    /**
     * Returns all targets, the subject first. Call this only once: it drops the sets, which are a third of the memory.
     *
     * @param scope the target to whose database unqualified tables belong; the subject if null
     */
    List<Target> targets(@Nullable Target scope) throws ProxyException {
        if (targets.size() <= 1 && tablesWithoutDatabase.isEmpty()) {
            return subject == null ? List.of() : List.of(subject);
        }
        Target home = scope != null ? scope : subject;
        Set<Target> others = targets.isEmpty() ? new LinkedHashSet<>() : targets;
        long entries = (long) targets.size() + tablesWithoutDatabase.size();
        if (home != null) {
            // Replace each unqualified table with a qualified one, one at a time to bound the memory.
            for (Iterator<Target> left = tablesWithoutDatabase.iterator(); left.hasNext(); ) {
                Target bare = left.next();
                left.remove();
                others.add(new Target(home.catalog(), home.database(), bare.table(), bare.isWritten()));
            }
        }
        List<Target> all = new ArrayList<>(others.size() + 1);
        if (subject != null) {
            others.remove(subject);
            all.add(subject);
        }
        all.addAll(others);
        targets = Set.of();
        tablesWithoutDatabase = Set.of();
        counter.add(-SET_ENTRY * entries);
        return List.copyOf(all);
    }

    String catalog() {
        return subject != null ? subject.catalog() : firstCatalog != null ? firstCatalog : defaultCatalog;
    }

    String defaultCatalog() {
        return defaultCatalog;
    }

    /** The message's only database name; null if it has none or several, or if the name is part of a longer string. */
    @Nullable
    Mention soleDatabase() {
        return textsWithDatabases == 1 && plainDatabaseAt >= 0 && lastDatabase != null
                ? new Mention(plainDatabaseAt, lastDatabase)
                : null;
    }

    boolean namesCatalog() {
        return firstCatalog != null;
    }

    @Nullable
    String pattern() {
        return pattern;
    }

    Set<ExpressionFormat> expressionFormats() {
        return expressionFormats;
    }

    boolean hasMarkers() {
        return hasMarkers;
    }

    boolean inTransaction() {
        return inTransaction;
    }

    boolean writesNamed() {
        return writesNamed;
    }

    boolean writesUnnamed() {
        return writesUnnamed;
    }

    private Frame current() {
        return requireNonNull(frame);
    }

    record Mention(long position, MarkedName name) {}

    /** The names of one struct that is being read. Its fields come in any order, so they are combined at its end. */
    private static final class Frame {
        final @Nullable Frame parent;
        final int depth;
        final boolean referenced;
        boolean writes;

        @Nullable
        String catalog;

        @Nullable
        Named first;

        @Nullable
        Named second;

        Frame(@Nullable Frame parent, boolean referenced, boolean writes) {
            this.parent = parent;
            this.referenced = referenced || (parent != null && parent.referenced);
            this.writes = writes;
            depth = parent == null ? 0 : parent.depth + 1;
        }

        Named named(Field field) {
            Named named = field.second() ? second : first;
            if (named == null) {
                named = new Named(field.referenced());
                if (field.second()) {
                    second = named;
                } else {
                    first = named;
                }
            }
            return named;
        }
    }

    private static final class Named {
        final boolean referenced;
        final List<String> tables = new ArrayList<>(1);
        long counted;

        @Nullable
        MarkedName database;

        Named(boolean referenced) {
            this.referenced = referenced;
        }
    }
}
