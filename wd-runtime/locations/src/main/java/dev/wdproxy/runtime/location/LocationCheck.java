package dev.wdproxy.runtime.location;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/**
 * Stands behind the guards, and refuses a call that would have a metastore delete or move files, now or later, in the
 * folder of something that they do not let the caller write. It is part of the runtime so that no set-up can lack it.
 */
public final class LocationCheck implements Interceptor {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Of all metastores together, since a batch of tables is held whole. */
    private static final int BATCHES_AT_ONCE = 16;

    private static final Set<Action> ONLY_PLACING = Set.of(
            Action.CREATE_DATABASE,
            Action.ALTER_DATABASE,
            Action.CREATE_TABLE,
            Action.ADD_INDEX,
            Action.ADD_PARTITIONS,
            Action.ALTER_PARTITIONS);

    /** Worked out at the first write, since the guards' predicates are plugins' code. */
    private final Supplier<Map<Metastore, Site>> sites;

    private LocationCheck(Supplier<Map<Metastore, Site>> sites) {
        this.sites = Suppliers.memoize(sites::get);
    }

    /**
     * The check for one chain. It {@link #concerns} no operation unless some metastore is restricted.
     *
     * @param guards those of the plugins
     * @param isTunnelled whether a metastore's addresses may mean other servers than they do for the rest
     */
    public static LocationCheck of(
            PluginContext context, Supplier<List<Guard>> guards, Predicate<Metastore> isTunnelled, Executor workers) {
        Semaphore batches = context.retained("batches", Semaphore.class, () -> new Semaphore(BATCHES_AT_ONCE, true));
        Map<List<Metastore>, KnownFolders> known = new LinkedHashMap<>();
        for (List<Metastore> entries : byServers(context, isTunnelled)) {
            Metastore metastore = entries.get(0);
            KnownFolders folders = context.retained(
                    List.of(metastore.name(), context.servers(metastore)),
                    KnownFolders.class,
                    () -> new KnownFolders(metastore.name(), context.reservation(), workers, batches));
            Supplier<Iface> reader = () -> context.reader(metastore, TIMEOUT.plus(metastore.latency()));
            context.onStart(() -> folders.readWith(reader));
            known.put(entries, folders);
        }
        return new LocationCheck(() -> {
            List<Set<Metastore>> openByGuard = guards.get().stream()
                    .filter(LocationCheck::guardsWrites)
                    .map(Guard::unrestricted)
                    .toList();
            Map<Metastore, Site> sites = new LinkedHashMap<>();
            known.forEach((entries, folders) -> {
                boolean isRestricted = entries.stream()
                        .allMatch(entry -> openByGuard.stream().anyMatch(open -> !open.contains(entry)));
                Site site = new Site(entries, isRestricted, folders);
                entries.forEach(entry -> sites.put(entry, site));
            });
            return sites;
        });
    }

    /**
     * A plugin's link at the stage GUARD.
     *
     * @param unrestricted the metastores on which its plugin allows every write
     */
    public record Guard(Predicate<Operation> operations, Set<Metastore> unrestricted) {}

    /** A federation may list one metastore twice, as to give some of its databases another prefix or other rights. */
    private static Collection<List<Metastore>> byServers(PluginContext context, Predicate<Metastore> isTunnelled) {
        Map<Object, List<Metastore>> entries = new LinkedHashMap<>();
        for (Metastore metastore : context.metastores()) {
            Object servers = ((MetastoreEntry) metastore)
                    .uris()
                    .filter(uris -> !isTunnelled.test(metastore))
                    .<Object>map(uris -> Set.copyOf(uris.addresses()))
                    .orElse(metastore);
            entries.computeIfAbsent(servers, any -> new ArrayList<>()).add(metastore);
        }
        return entries.values();
    }

    private static boolean guardsWrites(Guard guard) {
        try {
            return Stream.of("drop_table", "alter_database")
                    .map(Operations::named)
                    .anyMatch(guard.operations());
        } catch (RuntimeException broken) {
            return true;
        }
    }

    public boolean concerns(Operation operation) {
        return FileEffects.has(operation.action())
                && sites.get().values().stream().anyMatch(Site::isRestricted);
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        Site home = requireNonNull(sites.get().get(call.metastore().orElseThrow()));
        Turns.Turn turn = takeTurn(home.known().turns, call);
        try {
            return checkAndSend(call, chain, home);
        } finally {
            home.known().turns.end(turn);
        }
    }

    private static Turns.Turn takeTurn(Turns turns, Call call) throws TException {
        Action action = call.operation().action();
        List<Target> names = call.targets();
        if (action != Action.ALTER_TABLE || names.isEmpty()) {
            boolean onlyPlaces = ONLY_PLACING.contains(action);
            return turns.take(names, onlyPlaces || action == Action.RENAME_PARTITION, !onlyPlaces);
        }
        Target subject = names.get(0);
        List<Target> both = new ArrayList<>(List.of(subject));
        boolean empties = FileEffects.deletesOldFolder(call);
        for (Table next : call.find(Table.class)) {
            Target name = FileEffects.nameOf(next, subject);
            both.add(name);
            empties |= !name.qualifiedName().equals(subject.qualifiedName())
                    || !Layout.upkeep(next).isEmpty();
        }
        return turns.take(both, true, empties);
    }

    /** Throws what {@link #intercept} would for a call that it concerns. It sends no write and remembers no folder. */
    public void check(Call call, Chain chain) throws TException {
        Site home = requireNonNull(sites.get().get(call.metastore().orElseThrow()));
        Stored stored = new Stored(call, chain);
        Judge judge = new Judge(
                home, sites.get().values().stream().distinct().toList(), stored, new Guards((ByteCall) call, chain));
        new FileEffects(call, chain, home, stored, judge).check();
    }

    private Reply checkAndSend(Call call, Chain chain, Site home) throws TException {
        check(call, chain);
        // Whatever the outcome: a table that is not there after all protects nothing.
        List<Owner> placed = home.isRestricted() && !call.targets().isEmpty() ? placedBy(call) : List.of();
        placed.stream().filter(Owner::isTable).forEach(table -> remember(home, table));
        Reply reply = chain.proceed(call);
        placed.forEach(owner -> remember(home, owner));
        return reply;
    }

    private static List<Owner> placedBy(Call call) throws TException {
        Target subject = call.targets().get(0);
        Stream<Owner> databases = Layout.parseAll(FileEffects.databaseLocationsIn(call)).stream()
                .map(folder -> new Owner(subject, folder));
        Stream<Owner> tables = call.find(Table.class).stream()
                .flatMap(table -> Layout.foldersOf(table).stream()
                        .map(folder -> new Owner(FileEffects.nameOf(table, subject), folder)));
        return Stream.concat(databases, tables).toList();
    }

    /** Until the first scan there is nothing to add to. */
    private static void remember(Site site, Owner owner) {
        if (site.known().everything.hasBegun() && !site.index().add(owner)) {
            site.known().warnOfGap();
        }
    }
}
