package dev.wdproxy.plugin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.spi.state.UnconfirmedChangeException;
import dev.wdproxy.support.call.VersionRetry;
import dev.wdproxy.support.name.MarkedName;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_database_req_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The databases that clients have created on one metastore, and may therefore write. */
record CreatedDatabases(Metastore metastore, StateStore store, PluginContext context) {
    private static final Logger LOG = LoggerFactory.getLogger(CreatedDatabases.class);
    private static final Duration LOOK_TIMEOUT = Duration.ofSeconds(5);

    /** Acts on a call whose targets are in the catalogs where its server will look, and which no other server is sent. */
    static Reply inOwnCatalog(Call call, Chain chain, Mapper<Call, Reply> action) throws TException {
        return VersionRetry.run(call, chain, (same, rest) -> action.apply(same.assuming(rest.abilities(same))));
    }

    /** The catalogs in which a database of that name has an entry. It asks nobody. */
    List<String> catalogsOf(String database) {
        return store.entries().keySet().stream()
                .flatMap(key -> databaseOf(key).stream())
                .filter(marked -> marked.database().equals(database))
                .map(Target::catalog)
                .sorted()
                .toList();
    }

    /**
     * False if that name was created in no catalog, which needs no word from the metastore. It looks again before it says
     * so: the client may have created it through another replica a moment ago.
     */
    boolean mayContain(Target database) throws ProxyException {
        if (markOf(database).isPresent() || !catalogsOf(database.database()).isEmpty()) {
            return true;
        }
        refresh(database);
        return !catalogsOf(database.database()).isEmpty();
    }

    /** @param database in the catalog where the server looks for it */
    boolean contains(Target database, String defaultCatalog) throws TException {
        if (markOf(database).filter(Mark::isCreated).isPresent()) {
            return true;
        }
        if (!defaultCatalog.equals(Target.DEFAULT_CATALOG)) {
            placeFormat1(database.database(), defaultCatalog);
        }
        if (markOf(database).isEmpty()) {
            refresh(database);
        }
        Mark mark = markOf(database).orElse(null);
        if (mark == null) {
            return false;
        }
        return mark.isAsked() ? settle(database, mark) : mark.isCreated() || mark.isFormat1();
    }

    /** Locks know no catalogs, so one counts for the default catalog's database, or else for that of {@code hive}. */
    boolean containsForLocks(String name, String defaultCatalog) throws TException {
        Target inDefault = database(defaultCatalog, name);
        return contains(inDefault, defaultCatalog)
                || (!defaultCatalog.equals(Target.DEFAULT_CATALOG)
                        && contains(database(Target.DEFAULT_CATALOG, name), defaultCatalog)
                        && look(inDefault).isEmpty());
    }

    private void refresh(Target database) throws CallRefusedException {
        try {
            store.refresh();
        } catch (IOException e) {
            throw new CallRefusedException("metastore '" + metastore.name() + "' does not have "
                    + Names.quoted(database.database()) + " in its writable-database-white-list,"
                    + " as far as is known while the state store is unavailable");
        }
    }

    /** Moves an entry of format 1 to the catalog that has its database. If both have, it could unlock the wrong one. */
    private void placeFormat1(String name, String defaultCatalog) throws TException {
        Target inHive = database(Target.DEFAULT_CATALOG, name);
        Target inDefault = database(defaultCatalog, name);
        Mark old = markOf(inHive).filter(Mark::isFormat1).orElse(null);
        if (old == null) {
            return;
        }
        boolean isInHive = look(inHive).isPresent();
        boolean isInDefault = look(inDefault).isPresent();
        try {
            if (isInDefault && !isInHive) {
                change(inDefault, null, Mark.created());
            }
            if (change(inHive, old, isInHive && !isInDefault ? Mark.created() : null) && isInHive && isInDefault) {
                LOG.warn(
                        "Metastore '{}' has {} in the catalogs hive and {}, and it is not known which was created through"
                                + " wd. Neither is writable unless writable-database-white-list names it",
                        metastore.name(),
                        Names.quoted(name),
                        defaultCatalog);
            }
        } catch (IOException e) {
            throw failure(inHive, "could not be given its catalog in the whitelist", e);
        }
    }

    /** Settles the creations whose answers were lost, so that none waits for a namesake to appear. */
    void settleAll() {
        store.entries().forEach((key, text) -> {
            Mark mark = new Mark(text);
            databaseOf(key).filter(database -> mark.isAsked()).ifPresent(database -> {
                try {
                    settle(database, mark);
                } catch (TException e) {
                    LOG.debug("Metastore '{}' cannot say yet whether it has {}", metastore.name(), key, e);
                }
            });
        });
    }

    /** Whether a creation whose answer was lost has been applied. */
    private boolean settle(Target database, Mark asked) throws TException {
        boolean hadLapsed = asked.hasLapsed();
        Optional<Database> found = look(database);
        boolean isApplied = found.filter(asked::describes).isPresent();
        try {
            if (found.isPresent() || hadLapsed) {
                change(database, asked, isApplied ? asked.confirmed() : null);
            }
        } catch (IOException e) {
            LOG.debug("The entry for {} stays in doubt, and is looked at again", key(database), e);
        }
        return isApplied;
    }

    /**
     * Notes the request before it is sent, since its answer can be lost, and wd can die. Asking for a name that exists must
     * not make it writable even then, so wd looks first.
     */
    Reply create(Call call, Chain chain) throws TException {
        Target database = call.targets().get(0);
        Mark asked = askedBy(call);
        Mark before = markOf(database).orElse(null);
        try {
            // A change that fails means that another creation has come between.
            if (!isFree(database) || !change(database, before, asked)) {
                rehearse(database);
            }
        } catch (IOException e) {
            throw failure(database, "was not created, since the whitelist cannot be changed", e);
        }
        Reply reply;
        try {
            reply = chain.proceed(call);
        } catch (TException e) {
            if (!(e instanceof MetastoreUnavailableException down && down.isOutcomeUnknown())) {
                withdraw(database, asked, before);
            }
            throw e;
        }
        try {
            Mark expected = asked;
            while (!change(database, expected, Mark.created())) {
                expected = markOf(database).orElse(null);
            }
        } catch (IOException e) {
            throw failure(database, "was created, but " + outcome(e) + " added to the whitelist", e);
        }
        return reply;
    }

    /** False if the metastore does not say. One that has it would give the same answer, an exchange later. */
    private boolean isFree(Target database) throws AlreadyExistsException {
        try {
            if (look(database).isEmpty()) {
                return true;
            }
        } catch (TException unknown) {
            return false;
        }
        throw new AlreadyExistsException("Database " + database.database() + " already exists");
    }

    private static Mark askedBy(Call call) throws TException {
        if (call.arguments() instanceof create_database_req_args arguments) {
            CreateDatabaseRequest request = arguments.getCreateDatabaseRequest();
            return Mark.asked(request.getDescription(), request.getOwnerName());
        }
        Database database = call.find(Database.class).get(0);
        return Mark.asked(database.getDescription(), database.getOwnerName());
    }

    /** Also if it has been settled meanwhile, by somebody else's namesake. */
    private void withdraw(Target database, Mark asked, @Nullable Mark before) {
        try {
            if (!change(database, asked, before)) {
                change(database, asked.confirmed(), before);
            }
        } catch (IOException e) {
            LOG.error("{} was not created, but its entry stays in doubt: the state store failed", key(database), e);
        }
    }

    /** Takes a drop, with any access type: a later change of type would revive an entry that stayed. */
    Reply drop(Call call, Chain chain) throws TException {
        Target database = call.targets().get(0);
        String defaultCatalog = chain.abilities(call).defaultCatalog();
        if (!defaultCatalog.equals(Target.DEFAULT_CATALOG)) {
            placeFormat1(database.database(), defaultCatalog);
        }
        Mark mark;
        try {
            mark = rehearse(database);
        } catch (IOException e) {
            throw failure(database, "was not dropped, since the whitelist cannot be changed", e);
        }
        Reply reply;
        try {
            reply = chain.proceed(call);
        } catch (NoSuchObjectException | MetastoreUnavailableException e) {
            boolean mayBeGone = !(e instanceof MetastoreUnavailableException down) || down.isOutcomeUnknown();
            // A mark that stayed would unlock whoever's database next takes the name.
            if (mark != null && mayBeGone && isGone(database)) {
                forget(database, mark);
            }
            throw e;
        }
        forget(database, mark);
        return reply;
    }

    private boolean isGone(Target database) {
        try {
            return look(database).isEmpty();
        } catch (TException unknown) {
            return false;
        }
    }

    /** Past all guards, and always as wd, since whatever hid the database would make it look absent. */
    private Optional<Database> look(Target database) throws TException {
        try {
            return Optional.of(context.reader(metastore, LOOK_TIMEOUT.plus(metastore.latency()))
                    .get_database(MarkedName.format(database.catalog(), database.database())));
        } catch (NoSuchObjectException e) {
            return Optional.empty();
        }
    }

    private void forget(Target database, @Nullable Mark mark) throws ProxyException {
        try {
            // False means that it is gone already, has been created anew, or has just been settled.
            if (mark != null && !change(database, mark, null) && mark.isAsked()) {
                change(database, mark.confirmed(), null);
            }
        } catch (IOException e) {
            throw failure(database, "was dropped, but " + outcome(e) + " taken off the whitelist", e);
        }
    }

    /** Finds a store that takes no change before the metastore has applied one. Returns the database's mark, if any. */
    private @Nullable Mark rehearse(Target database) throws IOException {
        Mark mark;
        do {
            mark = markOf(database).orElse(null);
        } while (!change(database, mark, mark));
        return mark;
    }

    private static String outcome(IOException failure) {
        return failure instanceof UnconfirmedChangeException ? "may not have been" : "could not be";
    }

    private ProxyException failure(Target database, String what, IOException cause) {
        String text = "database " + Names.quoted(database.database()) + " " + what + ": the state store failed";
        LOG.error("On metastore '{}', {}", metastore.name(), text);
        return new ProxyException(text, cause);
    }

    private Optional<Mark> markOf(Target database) {
        return store.get(key(database)).map(Mark::new);
    }

    private boolean change(Target database, @Nullable Mark from, @Nullable Mark to) throws IOException {
        return store.compareAndSet(key(database), from == null ? null : from.text(), to == null ? null : to.text());
    }

    /** With the catalog, or creating a name in an empty catalog would unlock its namesake in the default one. */
    private String key(Target database) {
        return Stream.of(metastore.name(), database.catalog(), database.database())
                .map(part -> URLEncoder.encode(part, UTF_8))
                .collect(Collectors.joining("/"));
    }

    /** Empty if the key is another metastore's. */
    private Optional<Target> databaseOf(String key) {
        List<String> parts = Stream.of(key.split("/", -1))
                .map(part -> URLDecoder.decode(part, UTF_8))
                .toList();
        return parts.size() == 3 && parts.get(0).equals(metastore.name())
                ? Optional.of(database(parts.get(1), parts.get(2)))
                : Optional.empty();
    }

    private static Target database(String catalog, String name) {
        return new Target(catalog, name, null, true);
    }
}
