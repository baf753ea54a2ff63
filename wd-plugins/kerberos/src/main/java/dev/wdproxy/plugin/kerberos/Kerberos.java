package dev.wdproxy.plugin.kerberos;

import dev.wdproxy.plugin.kerberos.identity.Account;
import dev.wdproxy.plugin.kerberos.identity.LocalNames;
import dev.wdproxy.plugin.kerberos.identity.Login;
import dev.wdproxy.plugin.kerberos.sasl.FrameMemory;
import dev.wdproxy.plugin.kerberos.token.TokenCalls;
import dev.wdproxy.plugin.kerberos.token.TokenStore;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.config.Size;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.Level;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Authenticates clients by Kerberos ticket or delegation token, and reaches Kerberised metastores. */
public final class Kerberos implements Plugin {
    private static final Logger LOG = LoggerFactory.getLogger(Kerberos.class);
    private static final String TOKEN_STORE = "hive.cluster.delegation.token.store.class";

    /** The keys in the server file. */
    public record ServerKeys(Limits kerberos) {}

    /**
     * The keys under {@code kerberos}.
     *
     * @param maxFrameSize of a signed or encrypted frame, which has to be held whole
     */
    public record Limits(
            Optional<Size> maxFrameSize,
            @Restricts @Default("100000") int maxTokens,
            @Restricts @Default("50000") int maxTokensPerUser,
            Optional<Spnego.Keys> spnego) {
        public Limits {
            if (maxTokens < 1 || maxTokensPerUser < 1) {
                throw new IllegalArgumentException("max-tokens and max-tokens-per-user must be at least 1");
            }
            if (maxFrameSize
                    .filter(size -> size.bytes() < 1 << 20 || size.bytes() > 1 << 30)
                    .isPresent()) {
                throw new IllegalArgumentException("max-frame-size must be from 1MB to 1GB");
            }
        }

        /** The JDK makes several copies of a frame as it decrypts it. */
        int frameBytes() {
            return maxFrameSize
                    .map(Size::bytes)
                    .orElse(Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16))
                    .intValue();
        }
    }

    /** The keys in a metastore's entry. */
    public record MetastoreKeys(@Restricts @Default("false") boolean impersonationEnabled) {}

    @Override
    public Set<String> runsAfter() {
        return Set.of("rate-limit", "glue");
    }

    @Override
    public void configure(PluginContext context) {
        Limits limits = context.settings().read(ServerKeys.class).kerberos();
        SaslSettings settings = new SaslSettings(context.hiveSettings());
        boolean onListener = settings.coversListener();
        Set<Metastore> kerberised = new HashSet<>();
        Set<Metastore> impersonated = new HashSet<>();
        for (Metastore metastore : context.metastores()) {
            boolean isKerberised = settings.covers(context.hiveSettings(metastore));
            if (isKerberised) {
                kerberised.add(metastore);
            }
            if (context.settings(metastore).read(MetastoreKeys.class).impersonationEnabled()) {
                impersonated.add(metastore);
                if (context.providedEndpoint(metastore, Endpoint.MAIN).isPresent()) {
                    context.settings(metastore)
                            .reject(
                                    "impersonation-enabled",
                                    "would have no effect, since this entry is no Thrift server");
                } else if (!isKerberised) {
                    context.settings(metastore)
                            .reject("impersonation-enabled", "needs hive.metastore.sasl.enabled for this metastore");
                }
            }
        }
        settings.requireDecision();
        limits.spnego().ifPresent(keys -> Spnego.install(context, keys, settings));
        if (!onListener && kerberised.isEmpty()) {
            return;
        }
        settings.account().ifPresent(account -> {
            if (onListener) {
                listen(context, settings, settings.clientFacing(account), limits);
            }
            if (!kerberised.isEmpty()) {
                requireKeys(context, account);
                connect(
                        context,
                        settings,
                        new Login(account, InstantSource.system()),
                        kerberised,
                        impersonated,
                        limits);
            }
        });
    }

    private static void listen(PluginContext context, SaslSettings settings, Account account, Limits limits) {
        requireKeys(context, account);
        LocalNames names = settings.localNames();
        TokenStore tokens = new TokenStore(
                context.state(),
                settings.lifetimes(),
                limits.maxTokens(),
                limits.maxTokensPerUser(),
                InstantSource.system());
        String qop = settings.listenerQop();
        context.addLayer(
                Level.CARRIER,
                "SASL (" + qop + ") as " + account.principal() + ", with " + names,
                new SaslListener(account, qop, names, tokens, memory(context, "clients", limits)));
        context.intercept(Stage.ADMIT, TokenCalls::answers, new TokenCalls(tokens, names, context));
        context.every(settings.sweepInterval(), tokens::sweep);
        if (context.hiveSettings().get(TOKEN_STORE).isPresent()) {
            context.onStart(() -> LOG.warn(
                    "{} has no effect: wd keeps tokens in its state store, which replicas share with jdbc-state",
                    TOKEN_STORE));
        }
    }

    private static void connect(
            PluginContext context,
            SaslSettings settings,
            Login login,
            Set<Metastore> kerberised,
            Set<Metastore> impersonated,
            Limits limits) {
        // Apart from the clients', so that a slow client cannot hold up replies.
        FrameMemory memory = memory(context, "metastores", limits);
        for (Metastore metastore : context.metastores()) {
            if (kerberised.contains(metastore)) {
                if (!impersonated.contains(metastore)) {
                    context.reachAsWd(metastore);
                }
                HiveSettings entry = context.hiveSettings(metastore);
                settings.metastorePrincipal(entry).ifPresent(principal -> {
                    SaslDialer dialer = new SaslDialer(login, principal, settings.metastoreQop(entry), memory);
                    context.addLayer(
                            metastore,
                            Level.CARRIER,
                            impersonated.contains(metastore)
                                    ? new Impersonation(metastore, dialer, settings.isCompact(entry))
                                    : dialer);
                });
            }
        }
        context.intercept(
                Stage.GUARD,
                operation -> !impersonated.isEmpty() || CredentialGuard.handlesCredentials(operation),
                new CredentialGuard(kerberised, impersonated));
    }

    private static FrameMemory memory(PluginContext context, String side, Limits limits) {
        int bytes = limits.frameBytes();
        return context.retained(
                List.of(side, bytes), FrameMemory.class, () -> new FrameMemory(bytes, context.reservation()));
    }

    private static void requireKeys(PluginContext context, Account account) {
        HiveSettings server = context.hiveSettings();
        Runnable check = () -> account.problem().ifPresent(problem -> server.reject(account.keytabSetting(), problem));
        context.onCheck(check);
        context.onStart(check);
    }
}
