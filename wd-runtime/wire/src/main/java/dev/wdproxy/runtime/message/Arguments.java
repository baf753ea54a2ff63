package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.memory.MemoryBudgetException;
import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.support.name.MarkedName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments with canonical names, and the objects that they name. Guards and metastores see the same names.
 *
 * @param soleDatabase the position of the only database name in the bytes; null if unknown
 */
record Arguments(
        Operation operation,
        Bytes bytes,
        List<Target> targets,
        NameCollector collected,
        NameCollector.@Nullable Mention soleDatabase) {
    /** Validates and canonicalizes bytes from a client or a plugin. */
    static Arguments checked(Operation operation, Bytes bytes, Scratch scratch) throws TException {
        ArgumentCheck.check(bytes, operation.arguments());
        Arguments arguments = collectNames(operation, bytes, scratch);
        if (arguments.bytes != bytes) {
            // A canonical name can exceed its length limit, or change how a compound string is parsed.
            ArgumentCheck.check(arguments.bytes, operation.arguments());
            if (!collectNames(operation, arguments.bytes, scratch).targets.equals(arguments.targets)) {
                throw new CallRefusedException("it names other objects once its names are trimmed");
            }
        }
        return arguments;
    }

    private static Arguments collectNames(Operation operation, Bytes bytes, Scratch scratch) throws TException {
        return collectNames(operation, bytes, Target.DEFAULT_CATALOG, scratch);
    }

    private static Arguments collectNames(Operation operation, Bytes bytes, String defaultCatalog, Scratch scratch)
            throws TException {
        // A transaction call writes the objects that it names, except a lock, whose components each say whether they
        // write.
        boolean writes = operation.kind() != Kind.READ && operation.action() != Action.LOCK;
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            NameCollector collected = NameCollector.ofCall(writes, defaultCatalog, counter);
            Bytes canonical = NameWalker.walk(bytes, operation.arguments(), collected, scratch);
            List<Target> targets = collected.targets(null);
            counter.transferAllIfLarge(collected);
            return new Arguments(
                    operation,
                    canonical,
                    operation.is(Trait.CUTS_AT_DOT) ? cutAtDot(targets) : targets,
                    collected,
                    canonical == bytes ? collected.soleDatabase() : null);
        }
    }

    private static List<Target> cutAtDot(List<Target> targets) {
        return targets.stream()
                .map(target -> target.table() == null
                        ? target
                        : new Target(
                                target.catalog(),
                                target.database(),
                                target.table().split("\\.", -1)[0].trim(),
                                target.isWritten()))
                .distinct()
                .toList();
    }

    /**
     * Renames databases. Nearly every call names one object, whose database is then replaced in place, without a walk.
     */
    Arguments renameDatabases(Mapper<String, String> names, Scratch scratch) throws TException {
        if (soleDatabase != null && targets.size() == 1 && bytes.isSmall()) {
            Target target = targets.get(0);
            String database = requireNonNull(names.apply(target.database()), "a database was renamed to null");
            if (database.equals(target.database())) {
                return this;
            }
            MarkedName name = soleDatabase.name().withName(database);
            if (!database.isEmpty() && database.equals(Names.canonical(database)) && name.isUnambiguous()) {
                return new Arguments(
                        operation,
                        bytes.withString(soleDatabase.position(), name.toString()),
                        List.of(new Target(target.catalog(), database, target.table(), target.isWritten())),
                        collected,
                        new NameCollector.Mention(soleDatabase.position(), name));
            }
        }
        return visit(new Renamer(names), scratch);
    }

    Arguments visit(NameVisitor visitor, Scratch scratch) throws TException {
        Bytes changed = NameWalker.walk(bytes, operation.arguments(), visitor, scratch);
        return changed == bytes ? this : collectNames(operation, changed, scratch);
    }

    /**
     * Resolves the same bytes against another default catalog. Databases that {@link #excusing} removed stay removed.
     */
    Arguments inCatalog(String defaultCatalog, Scratch scratch) {
        if (defaultCatalog.equals(collected.defaultCatalog())) {
            return this;
        }
        try {
            Arguments read = collectNames(operation, bytes, defaultCatalog, scratch);
            Set<String> excused = new HashSet<>();
            read.targets.forEach(target -> excused.add(target.database()));
            targets.forEach(target -> excused.remove(target.database()));
            return read.excusing(excused);
        } catch (MemoryBudgetException e) {
            throw new MemoryBudgetException.Unchecked(e);
        } catch (TException e) {
            throw new IllegalStateException("arguments that were read once cannot be read again", e);
        }
    }

    Arguments withDatabasePattern(String pattern, Scratch scratch) throws TException {
        return visit(
                (role, field, text) -> role == Role.DATABASE_PATTERN
                        ? MarkedName.parse(text).withName(pattern).toString()
                        : text,
                scratch);
    }

    Arguments withoutMarkers(Scratch scratch) throws TException {
        return visit(
                (role, field, text) -> {
                    String name = MarkedName.parse(text).name();
                    return name != null ? name : role == Role.DATABASE_PATTERN ? "*" : "";
                },
                scratch);
    }

    /** Removes these databases from the targets, without changing the bytes. */
    Arguments excusing(Set<String> databases) {
        List<Target> kept = targets.stream()
                .filter(target -> !databases.contains(target.database()))
                .toList();
        return new Arguments(operation, bytes, kept, collected, null);
    }

    boolean writesNamed() {
        return collected.writesNamed();
    }

    boolean writesUnnamed() {
        return switch (operation.kind()) {
            case ADMIN -> true;
            case WRITE -> collected.writesUnnamed() || !writesNamed();
            case TRANSACTION -> collected.writesUnnamed();
            case READ, SECRET, SESSION -> false;
        };
    }
}
