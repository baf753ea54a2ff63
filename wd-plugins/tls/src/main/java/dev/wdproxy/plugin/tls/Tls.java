package dev.wdproxy.plugin.tls;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.HiveSettings;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.connect.Level;
import java.util.Optional;

/** Adds TLS wherever the files ask for it: the Thrift port, each metastore and each HTTP port have their own switch. */
public final class Tls implements Plugin {
    private static final String SWITCH = "use.SSL";

    @Override
    public void configure(PluginContext context) {
        Keys keys = context.settings().read(Keys.Root.class).tls();
        Stores stores = new Stores(context, keys.expiryWarning());
        ClientCertificates clients = new ClientCertificates(context, keys, stores);
        secureListener(context, keys, stores, clients);
        context.metastores().forEach(metastore -> secure(context, metastore, stores));
        SpringSsl.securePorts(context, stores, clients);
    }

    private static boolean isOn(HiveSettings settings) {
        settings.honour(SWITCH);
        settings.restricts(SWITCH, "false");
        return settings.get(SWITCH, Boolean.class).orElse(false);
    }

    private static void secureListener(PluginContext context, Keys keys, Stores stores, ClientCertificates clients) {
        Settings settings = context.settings();
        Keys.Demand demand = keys.clientCertificates().orElse(Keys.Demand.OFF);
        boolean asks = demand != Keys.Demand.OFF;
        if (keys.clientCertificates().isEmpty() && keys.clientTruststore().isPresent()) {
            settings.reject(
                    "tls.client-truststore",
                    "needs tls.client-certificates: off, optional or required, for the Thrift port");
        } else if (asks && keys.clientTruststore().isEmpty()) {
            settings.reject(
                    "tls.client-certificates", "needs tls.client-truststore, which says whose certificates count");
        }
        if (!isOn(context.hiveSettings())) {
            if (asks) {
                settings.reject("tls.client-certificates", "needs hive.metastore.use.SSL in configuration-properties");
            }
            return;
        }
        HiveSsl hive = HiveSsl.of(context.hiveSettings());
        if (!hive.namesKeyStore()) {
            context.hiveSettings().reject(SWITCH, "needs hive.metastore.keystore.path");
        }
        Optional<WatchedStore> trust = asks ? clients.truststore() : Optional.empty();
        Contexts contexts = new Contexts(hive.keyStore(stores), trust, hive.protocols());
        ListenerLayer layer = new ListenerLayer(contexts, demand, keys.clientName());
        context.addLayer(Level.ENCRYPTION, layer.terms(), layer);
    }

    private static void secure(PluginContext context, Metastore metastore, Stores stores) {
        if (isOn(context.hiveSettings(metastore))) {
            HiveSsl hive = HiveSsl.of(context.hiveSettings(metastore), context.hiveSettings());
            Contexts contexts =
                    new Contexts(hive.keyStore(stores), Optional.of(hive.trustStore(stores)), hive.protocols());
            context.addLayer(metastore, Level.ENCRYPTION, new OutboundLayer(contexts));
        }
    }
}
