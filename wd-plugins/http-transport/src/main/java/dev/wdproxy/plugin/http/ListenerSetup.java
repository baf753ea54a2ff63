package dev.wdproxy.plugin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.plugin.http.jwt.JwtAuthenticator;
import dev.wdproxy.plugin.http.jwt.JwtRules;
import dev.wdproxy.plugin.http.jwt.KeyLocation;
import dev.wdproxy.plugin.http.jwt.KeySet;
import dev.wdproxy.plugin.http.jwt.TokenCheck;
import dev.wdproxy.plugin.http.listener.BearerToken;
import dev.wdproxy.plugin.http.listener.ClaimedName;
import dev.wdproxy.plugin.http.listener.HttpClientLayer;
import dev.wdproxy.plugin.http.listener.Identification;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.operation.Action;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the server file's settings into the Thrift port's layer, and the HTTP ports' authenticator. */
public final class ListenerSetup {
    public record Keys(JwtRules jwt) {}

    private static final Logger LOG = LoggerFactory.getLogger(ListenerSetup.class);
    private static final String MODE = "server.thrift.transport.mode";
    private static final String AUTHENTICATION = "authentication";
    private static final String JWKS = "authentication.jwt.jwks.url";
    private static final String ON_HTTP_PORTS = "jwt.on-http-ports";

    private final PluginContext context;
    private final HiveSettings hive;
    private final boolean http;
    private final boolean jwt;

    ListenerSetup(PluginContext context) {
        this.context = context;
        hive = context.hiveSettings();
        http = HiveValues.isHttp(hive, MODE).orElse(false);
        hive.restricts(AUTHENTICATION, "NOSASL", "KERBEROS");
        jwt = HiveValues.honoured(hive, AUTHENTICATION, "JWT").orElse(false);
    }

    boolean checksTokens() {
        return jwt;
    }

    void install(boolean forwardsTokens) {
        JwtRules rules = context.settings().read(Keys.class).jwt();
        Optional<Boolean> onHttpPorts = context.config(ON_HTTP_PORTS, Boolean.class);
        // Turning JWTs off must apply, also if the edit deletes only the switch.
        AtomicBoolean hasBeenOn = context.retained(ON_HTTP_PORTS, AtomicBoolean.class, AtomicBoolean::new);
        boolean checksAny = jwt || onHttpPorts.orElse(false);
        compareEdits("jwt.issuers", rules.issuers(), checksAny);
        compareEdits("jwt.audiences", rules.audiences(), checksAny);
        if (jwt && !http) {
            hive.reject(AUTHENTICATION, "JWT needs hive.metastore." + MODE + ": http");
        } else if (!jwt && onHttpPorts.isEmpty()) {
            // With an explicit false the other keys may stay.
            reportUnused(rules, hasBeenOn.get());
        }
        if (http && !jwt) {
            carryCalls("", ClaimedName::new);
        }
        if (!(http && jwt) && !onHttpPorts.orElse(false)) {
            return;
        }
        if (rules.audiences().isEmpty()) {
            context.settings()
                    .reject(
                            "jwt.audiences",
                            "is required: list the audiences of tokens that are meant for wd,"
                                    + " or write 'any' to accept tokens that were issued for other services too");
        }
        List<KeyLocation> locations = locations(rules);
        TokenCheck check = new TokenCheck(
                rules, locations.stream().map(where -> keySet(where, rules)).toList());
        if (onHttpPorts.orElse(false)) {
            context.addAuthenticator(new JwtAuthenticator(check, forwardsTokens));
            context.onStart(() -> hasBeenOn.set(true));
        }
        if (http && jwt) {
            // A connection keeps the rules that it came in under, so any change of them must change the terms.
            String all = List.of(rules, locations.stream().map(KeyLocation::uri).toList(), forwardsTokens)
                    .toString();
            String digest =
                    UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().substring(0, 13);
            carryCalls(" with a JWT (rules " + digest + ")", () -> new BearerToken(check, forwardsTokens));
        }
    }

    /** An empty list accepts any token. While no token is checked, no edit of the list gives a right. */
    private void compareEdits(String key, List<String> accepted, boolean checksAny) {
        record Rule(List<String> accepted, boolean isChecked) {}
        context.settings().compareEdits(key, new Rule(accepted, checksAny), (before, after) -> {
            if (!after.isChecked() || before.accepted().isEmpty()) {
                return List.of();
            } else if (after.accepted().isEmpty()) {
                return List.of(Loosening.deletion("deletes " + key));
            }
            return before.accepted().containsAll(after.accepted())
                    ? List.of()
                    : List.of(Loosening.grant("widens " + key));
        });
    }

    private void reportUnused(JwtRules rules, boolean isRevocation) {
        String reason = "no token would be checked, as hive.metastore.authentication is not JWT, and " + ON_HTTP_PORTS
                + " is not set";
        boolean hasRules = !rules.issuers().isEmpty() || !rules.audiences().isEmpty();
        if (isRevocation) {
            if (hasRules || hive.get(JWKS).isPresent()) {
                LOG.warn("JWTs are off. Before the next start, delete their keys or set {}: false", ON_HTTP_PORTS);
            }
            return;
        }
        hive.get(JWKS).ifPresent(url -> hive.reject(JWKS, reason));
        if (hasRules) {
            context.settings().reject(rules.issuers().isEmpty() ? "jwt.audiences" : "jwt.issuers", reason);
        }
    }

    private void carryCalls(String moreTerms, Supplier<Identification> identification) {
        context.intercept(Stage.ADMIT, Action.SET_UGI, (call, chain) -> ClaimedName.answerSetUgi(call));
        String path = HiveValues.path(hive, "server.thrift.http.path").orElse(HiveValues.DEFAULT_PATH);
        context.addLayer(Level.CARRIER, "HTTP at " + path + "/" + moreTerms, HttpClientLayer.of(path, identification));
    }

    private List<KeyLocation> locations(JwtRules rules) {
        List<KeyLocation> locations = new ArrayList<>();
        try {
            for (String url : hive.get(JWKS).orElse("").split(",", -1)) {
                locations.add(KeyLocation.parse(url.strip(), rules.keys().allowPlainHttp()));
            }
        } catch (IllegalArgumentException e) {
            hive.reject(JWKS, String.valueOf(e.getMessage()));
        }
        return locations;
    }

    private KeySet keySet(KeyLocation location, JwtRules rules) {
        KeySet keys = context.retained(
                List.of(location, rules.keys()), KeySet.class, () -> new KeySet(location, rules.keys()));
        // A server may come back by itself, but a file that is wrong stays so.
        Runnable requireFile = () -> {
            try {
                if (location.isFile()) {
                    keys.read();
                }
            } catch (IOException e) {
                hive.reject(JWKS, "cannot use " + location + ": " + e.getMessage());
            }
        };
        context.onCheck(requireFile);
        context.onStart(() -> {
            requireFile.run();
            keys.refreshSoon();
        });
        context.every(rules.keys().refresh(), keys::refreshSoon);
        return keys;
    }
}
