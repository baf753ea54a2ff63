package dev.wdproxy.spi;

import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.connect.ClientLayer;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.connect.MetastoreLayer;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.connect.Provider;
import dev.wdproxy.spi.explain.Explainer;
import dev.wdproxy.spi.explain.Surveyor;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.HttpPort;
import dev.wdproxy.spi.http.PortTls;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.metrics.Gauge;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.metrics.Timer;
import dev.wdproxy.spi.naming.Naming;
import dev.wdproxy.spi.naming.Owners;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import dev.wdproxy.spi.state.StateStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;

/**
 * A plugin's access to wd: it reads configuration, registers interceptors and hooks, and provides shared services.
 *
 * <p>Most plugins need only {@link #config}, {@link #intercept(Stage, Action, Interceptor) intercept}, {@link #onStart}
 * and {@link #onClose}. Members marked {@link Advanced} are for routers and translators.
 *
 * <p>The runtime implements it. Read keys and register everything inside {@link Plugin#configure}, on the thread that
 * calls it; registering later throws {@link IllegalStateException}. You may keep the objects that it returns, and use
 * them from any thread once the start hooks run.
 */
public interface PluginContext {
    /** All metastores: first the primary, if there is one, then the others in the order of the federation file. */
    List<Metastore> metastores();

    /**
     * The names of metastores that are in the federation file but were deleted through the admin API. Your plugin's
     * keys may still refer to them, so do not report such a name as a mistake.
     */
    Set<String> removedMetastores();

    /**
     * A text that identifies the real metastore behind an entry: its addresses, plus whatever plugins passed to
     * {@link #leadsTo}. If it changes, the entry points to another metastore, so discard what you cached about the old
     * one.
     *
     * <p>It is complete once every plugin is configured. Use it for comparison only; do not display it.
     */
    String servers(Metastore metastore);

    /**
     * Declares which of this plugin's settings identify the real metastore, such as an account and a region. Call it if
     * the plugin opens the metastore's connections or answers in its place.
     *
     * <p>Without it, wd treats a change to any of this plugin's keys in the entry as a move to another metastore, and
     * forgets the database names that it knew there.
     *
     * @param place the values of those settings, as one text
     */
    void leadsTo(Metastore metastore, String place);

    /** The keys of the server file. */
    Settings settings();

    /** The keys of one entry in the federation file. */
    Settings settings(Metastore metastore);

    /** The server file's {@code configuration-properties}. */
    HiveSettings hiveSettings();

    /** The {@code configuration-properties} of one metastore's entry. The server file's are not merged in. */
    HiveSettings hiveSettings(Metastore metastore);

    /** Short for {@code settings().get(key, type)}. */
    default <T> Optional<T> config(String key, Class<T> type) {
        return settings().get(key, type);
    }

    /** Registers an interceptor for every operation. */
    default void intercept(Stage stage, Interceptor interceptor) {
        intercept(stage, operation -> true, interceptor);
    }

    /**
     * Registers an interceptor for the operations that match a predicate. Other operations skip it at no cost. The
     * runtime caches the predicate's answers.
     */
    void intercept(Stage stage, Predicate<Operation> operations, Interceptor interceptor);

    /**
     * Registers an observer for messages that wd rejects before they reach the chain, such as malformed or oversized
     * ones. It runs before the client gets the error. If it throws, the exception is logged.
     */
    void onRejection(Consumer<Rejection> observer);

    /** Registers an interceptor for all Thrift methods that perform an action. */
    default void intercept(Stage stage, Action action, Interceptor interceptor) {
        intercept(stage, operation -> operation.action() == action, interceptor);
    }

    /**
     * Registers an interceptor for the Thrift methods that a class overrides.
     *
     * @param shared passed to every instance of the class
     */
    <S> void intercept(Stage stage, Class<? extends TypedInterceptor<S>> typed, S shared);

    /**
     * Registers the router: the one interceptor in {@link Stage#ROUTE} that picks metastores. Without a router, every
     * call goes to the primary.
     *
     * @param owners tells other plugins, through {@link #owners}, which metastore owns a database
     */
    @Advanced(Audience.ROUTER)
    void route(Interceptor router, Owners owners);

    /**
     * Registers a router that cannot tell which metastore owns a database. A look-up through {@link #owners} then
     * fails.
     */
    @Advanced(Audience.ROUTER)
    default void route(Interceptor router) {
        route(router, (catalog, name) -> {
            throw new ProxyException("the router does not say which metastore owns a database");
        });
    }

    /**
     * Looks up which metastore the router picks for a client's database name. Without a router, that is always the
     * primary. Use the result only once the start hooks run.
     */
    Owners owners();

    /**
     * Declares that this plugin decides which writes are allowed. If no plugin declares that, wd refuses all writes.
     */
    void actAsWritePolicy();

    /**
     * Registers a check that other plugins run before they issue a credential to a user. Guards never see such
     * requests, so this is how a guard keeps out a user who has no access at all.
     */
    void addUserCheck(UserCheck check);

    /** The user checks of all plugins, combined. It is complete once the start hooks run. */
    UserCheck userCheck();

    /**
     * Resolves a caller's identity as the runtime does for a call, for example when a service is
     * {@link Caller#actingFor acting for} another user. Call it only once the start hooks run. It may block.
     *
     * @throws CallRefusedException if the runtime would refuse this caller's calls
     */
    Caller identify(Caller shown) throws ProxyException;

    /**
     * Declares that a metastore sees wd's own identity instead of the caller's. The runtime then does not send it
     * {@code set_ugi}, and itself makes the checks that Hive would make on a connection's user.
     */
    void reachAsWd(Metastore metastore);

    /**
     * Adds a layer of database renaming for a metastore. Layers stack in plugin order: each is closer to the client
     * than the one before.
     */
    void addNaming(Metastore metastore, Naming layer);

    /** All renaming layers of a metastore, combined. It is complete once the start hooks run. */
    Naming naming(Metastore metastore);

    /**
     * Declares that this plugin's guards let every caller write to every database and table of a metastore.
     *
     * <p>Otherwise wd assumes that a guard which intercepts drops protects something there, and reads the locations of
     * that metastore's databases and tables in order to check the locations that clients set.
     */
    default void leaveUnrestricted(Metastore metastore) {}

    /**
     * Sets the dialer that opens all connections to a metastore. If a metastore gets two dialers, wd does not start.
     */
    void dialWith(Metastore metastore, Dialer dialer);

    /**
     * Adds a transport layer, such as TLS or SASL, to all connections to a metastore. If a level gets two layers, wd
     * does not start.
     */
    void addLayer(Metastore metastore, Level level, MetastoreLayer layer);

    /**
     * Adds a transport layer, such as TLS or SASL, to all connections to the Thrift port. If a level gets two layers,
     * wd does not start.
     *
     * @param terms what the layer requires of clients, such as {@code TLS with a client certificate}. It appears in the
     *     log. If a reload changes this text, wd closes the connections that were accepted under the old one
     */
    void addLayer(Level level, String terms, ClientLayer layer);

    /**
     * Adds a named set of servers to a metastore, such as read replicas. wd connects to them with the metastore's
     * dialer and settings. They replace a {@link #provide provided} endpoint of the same name.
     */
    Endpoint addEndpoint(Metastore metastore, String name, MetastoreUris uris);

    /**
     * Registers a provider that answers calls for an endpoint, instead of a Thrift server.
     *
     * @param name {@link Endpoint#MAIN} to take the place of {@code remote-meta-store-uris}. With any other name, wd
     *     starts only if a later plugin gets the endpoint with {@link #providedEndpoint}, or replaces it
     */
    void provide(Metastore metastore, String name, Provider provider);

    /** Looks up an endpoint that an earlier plugin {@link #provide provided}, in order to send calls to it. */
    Optional<Endpoint> providedEndpoint(Metastore metastore, String name);

    /**
     * A client whose calls pass the whole chain as that caller, exactly as calls from the Thrift port do. Use it to
     * offer another front door, such as an HTTP endpoint. wd trusts the caller that you pass, so authenticate it first.
     * Give an anonymous caller its address: without one it is {@link Caller#INTERNAL}, and has wd's own rights.
     *
     * <p>Each call uses the chain that is in effect at that moment, even if this context's own chain has closed. The
     * client refers to no chain, so keep it rather than the context. While no chain is in effect, calls fail as {@link
     * Failure#UNAVAILABLE}: until the first start hooks have ended, after wd has stopped, and always under {@code wd
     * check} and the other commands. They also fail inside an interceptor, which must use {@link Chain#client}.
     *
     * <p>Like a connection, it has a session, which {@code set_ugi} and {@code setMetaConf} change under the same
     * rules. Threads may share it, and then share that session. It holds no connection and needs no closing. Its
     * results count against wd's memory budget for as long as you keep them, up to the limit for one call.
     *
     * <p>Its methods throw the types that a Thrift client gets. {@link Failure#of} classifies them.
     */
    ThriftHiveMetastore.Iface client(Caller caller);

    /**
     * Asks whether a call through {@link #client} would be allowed, without making it. It returns if admission, the
     * router, every guard and the location check let the call pass. It may read from metastores, but never writes.
     * Observers do not see it, and other interceptors can tell it by {@link Call#isCheck}. It works when and where
     * {@link #client} does.
     *
     * <p>Plugins may still hide an object once they see the reply. To learn what a caller may see, make the read.
     *
     * @param arguments Hive's struct for the method, such as {@code create_table_args}, in the client's names
     * @throws TException what the call would throw if it is not allowed. A call that an interceptor answers by itself
     *     counts as {@link Failure#REFUSED}, since no later guard has judged it
     * @throws IllegalArgumentException if that is not the argument struct of a method
     */
    void check(Caller caller, TBase<?, ?> arguments) throws TException;

    /**
     * A read-only client of one metastore, for this plugin's own use outside any call. It uses the metastore's own
     * database names. Its calls skip the guards, which is why it refuses everything but reads. They are
     * {@link Call#authoritative}.
     */
    ThriftHiveMetastore.Iface reader(Metastore metastore, Duration timeout);

    /**
     * This plugin's namespace in the state store. Its methods report every failure as a
     * {@link dev.wdproxy.spi.state.StateStoreException}.
     *
     * <p>If you call this inside {@link Plugin#configure}, wd starts only if the store is writable. If your plugin can
     * work without the store, call it in a start hook instead.
     */
    StateStore state();

    /**
     * Creates a counter, which plugins such as {@code metrics} export. It keeps its values across reloads.
     *
     * @param name used as it is if it contains a dot; otherwise wd's prefix is added
     */
    Counter counter(String name, String help, String... labels);

    /**
     * Creates a timer, which is exported as a histogram. It keeps its values across reloads.
     *
     * @param name as for {@link #counter}. If it is already used for another type of metric, or with other labels, wd
     *     does not start
     */
    Timer timer(String name, String help, String... labels);

    /**
     * Creates a gauge. It belongs to this chain, so create it and {@linkplain Gauge#track add its sources} each time the
     * plugin is configured.
     *
     * @param name as for {@link #timer}
     */
    Gauge gauge(String name, String help, String... labels);

    /**
     * Registers this plugin's one {@link Service}. When the chain is installed, wd creates and starts the service, or
     * passes the new configuration to the one that is running. If a reload installs a chain that does not register it,
     * wd drains and closes it. Commands such as {@code wd check} never create it.
     *
     * @param type if it differs from that of the running service, wd closes that and starts this one
     * @param factory creates the service, and opens nothing. It should capture nothing from this configuration
     * @param config what {@link ServiceContext#config} returns while this chain is installed
     * @param restartKeys the keys of the server file that the service reads only when it starts, with their values, such
     *     as {@code Map.of("gateway.port", keys.port())}. If a reload changes a value, wd reports that the key needs a
     *     restart, and applies the rest. Values are compared with {@code equals}, and never shown
     * @return for the plugin's interceptors, HTTP handlers and gauges: the service, or empty while it is not running
     */
    <C, S extends Service> Supplier<Optional<S>> service(
            Class<S> type, Function<ServiceContext<C>, S> factory, C config, Map<String, ?> restartKeys);

    /**
     * Offers an object to the other plugins of this chain, which get it with {@link #lookUp}. Several plugins may publish
     * under one name. If the type is an interface, its methods run with this plugin's context class loader.
     *
     * @param name by convention {@code PLUGIN.topic}, after the plugin that defines it
     * @param type a type of the JDK, the SPI or Hive's API, since each plugin has its own class loader. With any other,
     *     or if the name is also used with another type, wd does not start. Type arguments are not checked, and must be
     *     such types too
     */
    <T> void publish(String name, Class<? super T> type, T value);

    /**
     * Looks up what the plugins of this chain {@link #publish} under a name, whether they are configured before or after
     * this one.
     *
     * @return the objects in plugin order, which may be none. Its {@code get} throws {@link IllegalStateException} until
     *     every plugin is configured
     */
    <T> Supplier<List<T>> lookUp(String name, Class<? super T> type);

    /**
     * Returns an object that survives reloads, such as a cache. The factory creates it on first use, and an equal key
     * returns the same object afterwards. If it is {@link AutoCloseable}, it is closed when the last chain that asked
     * for it closes.
     */
    <T> T retained(Object key, Class<T> type, Supplier<T> factory);

    /**
     * Creates an empty reservation, to count heap that this plugin keeps between calls against wd's memory budget. You
     * may call this at any time, on any thread.
     *
     * <p>The reservation survives reloads. It is released when it is closed or garbage-collected, so keep it in the
     * same object as the data that it counts.
     */
    Reservation reservation();

    /** wd's current status, such as its connections, counters and last reload. It has data once the start hooks run. */
    RuntimeStatus status();

    /** Serves a path, such as {@code /metrics}, on the HTTP port. If a path gets two routes, wd does not start. */
    void serve(String path, Route.Access access, Route route);

    /** The main HTTP port, on which to register handlers for any method. */
    HttpPort httpPort();

    /**
     * Declares an HTTP port of this plugin's own, which serves only the handlers that you register on it. It listens on
     * {@code bind-address}, and gets its TLS from the keys under {@code KEY.ssl}. Adding a port or changing its number
     * takes a restart.
     *
     * @param key the section of the server file whose {@code port} you read the number from, usually the plugin's name
     * @param number the port, or 0 for any free one
     */
    HttpPort httpPort(String key, int number);

    /**
     * Turns on TLS for an HTTP port. If this is called twice for a port, wd does not start.
     *
     * <p>Turning TLS on or off takes a restart. After a reload, the port uses the supplier of the newest chain that has
     * one.
     *
     * @param engines creates a server-side engine for each connection
     */
    void secure(WebPort port, Supplier<SSLEngine> engines);

    /**
     * Provides TLS for the ports that plugins have of their own. If two plugins call this, wd does not start.
     *
     * @param engines runs once for each such port, after all plugins are configured, and may still read keys and
     *     register hooks. It gets the key under which the port is configured, and returns a supplier of server-side
     *     engines, or empty for no TLS
     */
    void provideTls(Function<String, Optional<Supplier<SSLEngine>>> engines);

    /**
     * TLS for a port that this plugin opens itself. A port that wd opens for HTTP handlers does not need this.
     *
     * @param key the server file's key under which the port is configured. The operator sets {@code KEY.ssl}
     */
    PortTls tls(String key);

    /** Registers an authenticator for all HTTP handlers and for {@link #authentication}. The Thrift port does not use it. */
    void addAuthenticator(Authenticator authenticator);

    /**
     * All authenticators combined, for a port that this plugin opens itself, or a credential in a request's body. Call
     * it inside {@link Plugin#configure}. wd then starts only if there is some way to authenticate.
     */
    Authentication authentication();

    /**
     * Runs a task repeatedly, from the chain's start until it closes. If the task throws, the exception is logged.
     *
     * @param pause the delay before each run, including the first
     */
    void every(Duration pause, Runnable task);

    /** Registers an explainer, which lists this plugin's rules in the output of {@code wd explain}. */
    void explain(Explainer explainer);

    /** Registers a surveyor, to which {@code wd check --connect} passes the databases that exist. */
    void survey(Surveyor surveyor);

    /**
     * Registers a hook that {@code wd check} runs instead of the start hooks. Use {@link Settings#reject} in it to
     * report what would make a start hook fail. A running wd may be using the same files, so the hook must not create
     * or change anything, or open a connection.
     */
    void onCheck(Runnable hook);

    /**
     * Registers a hook that runs after all plugins are configured and before the first call. Hooks run in plugin order.
     * If one throws, wd does not start, or a reload keeps the old chain.
     */
    void onStart(Runnable hook);

    /**
     * Registers a hook that runs when this chain closes: after its last call has ended, or after its start has failed.
     * Hooks run in reverse order. If one throws, the exception is logged.
     */
    void onClose(AutoCloseable hook);
}
