package dev.wdproxy.runtime.chain;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.identity.Users;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.setMetaConf_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_ugi_args;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the calls that concern only the client's connection. The pools apply the user and settings later. */
final class SessionCalls implements Interceptor {
    private static final Logger LOG = LoggerFactory.getLogger(SessionCalls.class);

    /** It names a class for the metastore to load, so it is never passed on. */
    private static final String EXPRESSION_PROXY = "expression.proxy";

    /** MSCK sets one of these before it starts. wd tells their expressions apart by the bytes, and needs neither. */
    private static final Set<String> HIVES_OWN_PROXIES = Set.of(
            "org.apache.hadoop.hive.metastore.MsckPartitionExpressionProxy",
            "org.apache.hadoop.hive.ql.optimizer.ppr.PartitionExpressionForMetastore");

    /** Limits the session's size, since the connection and the pools keep it for a long time. */
    private static final int MAX_SIZE = 1024 * 1024;

    private final Set<String> allowedKeys = new TreeSet<>();
    private final Users users;

    SessionCalls(Set<String> metaConfKeys, Users users) {
        this.users = users;
        metaConfKeys.forEach(key -> allowedKeys.add(HiveProperties.bareName(key).orElse(key)));
        allowedKeys.remove(EXPRESSION_PROXY);
    }

    static boolean handles(Operation operation) {
        return operation.kind() == Kind.SESSION;
    }

    /** With {@code set_ugi}, a client whose name was refused can give another. */
    static boolean needsCaller(Operation operation) {
        return operation.action() != Action.SET_UGI;
    }

    static Reply requireCaller(Call call, Chain chain) throws TException {
        ProxyException refusal = ((ByteCall) call).exchange().refusal();
        if (refusal != null) {
            throw refusal;
        }
        return chain.proceed(call);
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (call.isCheck()) {
            throw new CallRefusedException("it concerns only a connection, so no guard can be asked about it");
        }
        if (call.size() > MAX_SIZE) {
            throw new CallRefusedException("its arguments are larger than " + MAX_SIZE + " bytes");
        }
        Exchange exchange = ((ByteCall) call).exchange();
        switch (call.operation().action()) {
            case SET_UGI -> {
                return call.reply(setUser(exchange.session(), (set_ugi_args) call.arguments()));
            }
            case SET_META_CONF -> setMetaConf(exchange, call, chain);
            case SHUTDOWN -> exchange.session().setMetaConf(Map.of());
            default -> {
                // flushCache: Hive's stores keep nothing for a connection that it would drop.
            }
        }
        return call.reply(null);
    }

    private List<String> setUser(Session session, set_ugi_args claim) throws ProxyException {
        String user = claim.getUser_name();
        if (user == null || user.isEmpty()) {
            throw new CallRefusedException("it names no user");
        }
        session.claim(user, claim.getGroup_names(), users);
        return claim.getGroup_names();
    }

    private void setMetaConf(Exchange exchange, Call call, Chain chain) throws TException {
        setMetaConf_args setting = (setMetaConf_args) call.arguments();
        String key = String.valueOf(setting.getKey());
        if (HiveProperties.bareName(key).filter(EXPRESSION_PROXY::equals).isPresent()) {
            if (!HIVES_OWN_PROXIES.contains(String.valueOf(setting.getValue()))) {
                throw new CallRefusedException(Names.quoted(key) + " is never among the meta-conf-keys, and takes only "
                        + new TreeSet<>(HIVES_OWN_PROXIES));
            }
            return;
        }
        if (HiveProperties.bareName(key).filter(allowedKeys::contains).isEmpty()) {
            throw new CallRefusedException(Names.quoted(key) + " is not among the meta-conf-keys " + allowedKeys);
        }
        if (!setting.isSetValue()) {
            // Every Hive rejects this, each with an error of its own.
            chain.proceed(call);
            throw new CallRefusedException(Names.quoted(key) + " is given no value");
        }
        try {
            // Opens a connection with the new value, so that a bad one is refused now, and in Hive's words.
            chain.proceed(
                    ByteCall.of(new FacebookService.getVersion_args(), exchange.withMetaConf(key, setting.getValue())));
        } catch (ProxyException e) {
            LOG.debug("The primary could not validate {}; other metastores still get it", key, e);
        }
        exchange.session().putMetaConf(key, setting.getValue());
    }
}
