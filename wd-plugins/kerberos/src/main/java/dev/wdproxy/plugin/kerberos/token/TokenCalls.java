package dev.wdproxy.plugin.kerberos.token;

import static dev.wdproxy.spi.naming.Names.quoted;
import static java.util.Objects.requireNonNullElse;

import dev.wdproxy.plugin.kerberos.identity.LocalNames;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.state.StateStoreException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.cancel_delegation_token_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_delegation_token_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.renew_delegation_token_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Answers the calls that get, renew and cancel delegation tokens. No metastore sees them. */
public record TokenCalls(TokenStore tokens, LocalNames names, PluginContext context) implements Interceptor {
    public static final Caller.Proof BY_TICKET = new Caller.Proof("kerberos");
    public static final Caller.Proof BY_TOKEN = new Caller.Proof("token");

    private static final int MAX_ARGUMENTS = 8 * 1024;
    private static final Set<Action> ACTIONS =
            EnumSet.of(Action.GET_DELEGATION_TOKEN, Action.RENEW_DELEGATION_TOKEN, Action.CANCEL_DELEGATION_TOKEN);

    public static boolean answers(Operation operation) {
        return ACTIONS.contains(operation.action());
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        Caller caller = call.caller();
        if (!caller.isAuthenticated()) {
            throw new CallRefusedException("the caller has not proved who it is");
        }
        if (call.isCheck()) {
            throw new CallRefusedException("wd answers token calls itself, so they cannot be checked in advance");
        }
        if (call.size() > MAX_ARGUMENTS) {
            throw new CallRefusedException("its arguments are larger than " + MAX_ARGUMENTS + " bytes");
        }
        String user = caller.user().orElseThrow();
        Object arguments = call.arguments();
        try {
            if (arguments instanceof get_delegation_token_args request) {
                return call.reply(issue(caller, user, request).encode());
            }
            if (arguments instanceof renew_delegation_token_args request) {
                return call.reply(renew(user, verified(request.getToken_str_form())));
            }
            cancel(user, verified(((cancel_delegation_token_args) arguments).getToken_str_form()));
            return call.reply(null);
        } catch (StateStoreException e) {
            throw new ProxyException(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw new CallRefusedException(String.valueOf(e.getMessage()));
        }
    }

    private Token issue(Caller caller, String user, get_delegation_token_args request)
            throws IOException, ProxyException {
        if (!caller.proof().equals(Optional.of(BY_TICKET))) {
            throw new IOException("a delegation token is issued only to a client with a Kerberos ticket");
        }
        String owner = names.of(requireNonNullElse(request.getToken_owner(), ""));
        context.userCheck()
                .requireAccess(context.identify(caller.actingFor(owner)).user().orElseThrow());
        String renewer = requireNonNullElse(request.getRenewer_kerberos_principal_name(), "");
        return tokens.issue(owner, renewer.isEmpty() ? "" : names.of(renewer), user);
    }

    private long renew(String user, TokenId id) throws IOException {
        if (!user.equals(id.renewer())) {
            throw new IOException(quoted(user) + " is not the token's renewer");
        }
        return tokens.renew(id);
    }

    private void cancel(String user, TokenId id) throws IOException {
        if (!user.equals(id.owner()) && !user.equals(id.renewer())) {
            throw new IOException(quoted(user) + " is neither the token's owner nor its renewer");
        }
        tokens.cancel(id);
    }

    private TokenId verified(@Nullable String text) throws IOException {
        return tokens.verify(Token.decode(requireNonNullElse(text, "")));
    }
}
