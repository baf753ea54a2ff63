package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.memory.MemoryBudgetException;
import dev.wdproxy.runtime.memory.Tally;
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
 * A call's arguments with canonical names, and what they name. Guards and metastores see the same names.
 *
 * @param soleDatabase where the bytes name their one database, if that is known
 */
record Arguments(
        Operation operation,
        Bytes bytes,
        List<Target> targets,
        NameCollector survey,
        NameCollector.@Nullable Mention soleDatabase) {
    /** For bytes from a client or a plugin. */
    static Arguments checked(Operation operation, Bytes bytes, Scratch scratch) throws TException {
        ArgumentCheck.check(bytes, operation.arguments());
        Arguments arguments = surveyed(operation, bytes, scratch);
        if (arguments.bytes != bytes) {
            // A canonical name can be longer than its limit, or leave a compound text that reads in another way.
            ArgumentCheck.check(arguments.bytes, operation.arguments());
            if (!surveyed(operation, arguments.bytes, scratch).targets.equals(arguments.targets)) {
                throw new CallRefusedException("it names other objects once its names are trimmed");
            }
        }
        return arguments;
    }

    private static Arguments surveyed(Operation operation, Bytes bytes, Scratch scratch) throws TException {
        return surveyed(operation, bytes, Target.DEFAULT_CATALOG, scratch);
    }

    private static Arguments surveyed(Operation operation, Bytes bytes, String defaultCatalog, Scratch scratch)
            throws TException {
        // What a transaction call names it writes, but for a lock, whose components say for themselves.
        boolean writes = operation.kind() != Kind.READ && operation.action() != Action.LOCK;
        try (Tally tally = new Tally(scratch.memory())) {
            NameCollector survey = NameCollector.ofCall(writes, defaultCatalog, tally);
            Bytes canonical = NameWalker.walk(bytes, operation.arguments(), survey, scratch);
            List<Target> targets = survey.targets(null);
            tally.leaveWithIfLarge(survey);
            return new Arguments(
                    operation,
                    canonical,
                    operation.is(Trait.CUTS_AT_DOT) ? cutAtDot(targets) : targets,
                    survey,
                    canonical == bytes ? survey.soleDatabase() : null);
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

    /** Nearly every call names one object. Its database is then replaced where it stands, with no further walk. */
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
                        survey,
                        new NameCollector.Mention(soleDatabase.position(), name));
            }
        }
        return visit(new Renamer(names), scratch);
    }

    Arguments visit(NameVisitor visitor, Scratch scratch) throws TException {
        Bytes changed = NameWalker.walk(bytes, operation.arguments(), visitor, scratch);
        return changed == bytes ? this : surveyed(operation, changed, scratch);
    }

    /** The same bytes, as a server with this default catalog reads them. What was excused stays so. */
    Arguments inCatalog(String defaultCatalog, Scratch scratch) {
        if (defaultCatalog.equals(survey.defaultCatalog())) {
            return this;
        }
        try {
            Arguments read = surveyed(operation, bytes, defaultCatalog, scratch);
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

    Arguments excusing(Set<String> databases) {
        List<Target> kept = targets.stream()
                .filter(target -> !databases.contains(target.database()))
                .toList();
        return new Arguments(operation, bytes, kept, survey, null);
    }

    boolean writesNamed() {
        return survey.writesNamed();
    }

    boolean writesUnnamed() {
        return switch (operation.kind()) {
            case ADMIN -> true;
            case WRITE -> survey.writesUnnamed() || !writesNamed();
            case TRANSACTION -> survey.writesUnnamed();
            case READ, SECRET, SESSION -> false;
        };
    }
}
