package dev.wdproxy.plugin.kerberos;

import static dev.wdproxy.spi.http.AuthenticationException.unauthorized;

import dev.wdproxy.plugin.kerberos.identity.Account;
import dev.wdproxy.plugin.kerberos.identity.LocalNames;
import dev.wdproxy.plugin.kerberos.identity.Login;
import dev.wdproxy.plugin.kerberos.identity.Principal;
import dev.wdproxy.plugin.kerberos.token.TokenCalls;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.Credentials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSCredential;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;

/** Accepts Kerberos tickets on the HTTP ports. Each request needs its own token: the JDK refuses a replayed one. */
public record Spnego(Account account, LocalNames names) implements Authenticator {
    private static final String KEY = "kerberos.spnego";
    private static final String SCHEME = "Negotiate";

    /**
     * The keys under {@code kerberos.spnego}.
     *
     * @param principal clients ask for a ticket for {@code HTTP/} and the host in their URL
     * @param keytab by default, the one that wd logs in with
     */
    public record Keys(Principal principal, Optional<Path> keytab) {
        public Keys {
            if (principal.host().isEmpty()) {
                throw new IllegalArgumentException("principal must have a host, as in HTTP/_HOST@EXAMPLE.COM");
            }
        }
    }

    static void install(PluginContext context, Keys keys, SaslSettings settings) {
        Optional<Path> keytab = keys.keytab().or(settings::keytab);
        if (keytab.isEmpty()) {
            context.settings().reject(KEY + ".keytab", "is required, since no Hive setting names a keytab");
            return;
        }
        Account account = new Account(keys.principal().onThisHost(), keytab.get(), KEY + ".keytab");
        Runnable check = () ->
                account.problem().ifPresent(problem -> context.settings().reject(account.keytabSetting(), problem));
        context.onCheck(check);
        context.onStart(check);
        context.addAuthenticator(new Spnego(account, settings.localNames()));
    }

    @Override
    public List<String> challenges() {
        return List.of(SCHEME);
    }

    @Override
    public Optional<Authenticated> authenticate(Credentials credentials) throws AuthenticationException {
        Optional<String> token = credentials.authorization(SCHEME);
        try {
            return token.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Login.runAs(account.acceptor(), () -> accept(token.get(), credentials)));
        } catch (IOException e) {
            throw unauthorized("the Kerberos ticket is not accepted: " + e.getMessage());
        }
    }

    private Authenticated accept(String encoded, Credentials credentials) throws IOException, GSSException {
        // With no credential, the JDK takes the subject's one principal, and both SPNEGO and plain Kerberos tokens.
        GSSContext context = GSSManager.getInstance().createContext((GSSCredential) null);
        try {
            byte[] token = Base64.getDecoder().decode(encoded);
            byte[] answer = context.acceptSecContext(token, 0, token.length);
            if (!context.isEstablished()) {
                throw new IOException("the client sent no ticket, and may have fallen back to NTLM");
            }
            return new Authenticated(
                    credentials.provenAs(names.of(context.getSrcName().toString()), TokenCalls.BY_TICKET),
                    answer == null
                            ? Map.of()
                            : Map.of(
                                    "WWW-Authenticate",
                                    SCHEME + " " + Base64.getEncoder().encodeToString(answer)));
        } catch (GSSException e) {
            throw new IOException(
                    String.valueOf(e.getMessage()).replace("Failure unspecified at GSS-API level ", ""), e);
        } catch (RuntimeException e) {
            throw new IOException("the token is malformed", e);
        } finally {
            context.dispose();
        }
    }
}
