package dev.wdproxy.runtime.generation;

import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.backend.Layers;
import dev.wdproxy.runtime.backend.TcpDialer;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.connect.ClientLayer;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.connect.MetastoreLayer;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The dialers and transport layers, such as TLS, that plugins have registered for clients and metastores. */
public final class TransportLayers {
    private static final Dialer TCP = new TcpDialer();

    final Map<Metastore, Dialer> dialers = new HashMap<>();
    private final Map<Level, ClientLayer> clientLayers = new EnumMap<>(Level.class);
    private final Map<Metastore, Map<Level, Layers.Layer>> metastoreLayers = new HashMap<>();
    private final Map<Level, String> terms = new EnumMap<>(Level.class);
    private final Set<String> owners = new HashSet<>();
    private String allTerms = "";

    /** Adds a layer to the Thrift port. If the level already had one, returns that layer's terms. */
    Optional<String> add(Link.Owner owner, Level level, String layerTerms, ClientLayer layer) {
        owners.add(owner.name());
        clientLayers.put(level, below -> {
            ContextLoader scope = new ContextLoader(owner.loader());
            try (scope) {
                return layer.accept(below);
            }
        });
        Optional<String> other = Optional.ofNullable(terms.put(level, layerTerms));
        allTerms = String.join(", ", terms.values());
        return other;
    }

    /** Adds a layer to a metastore's connections. Returns false if the level already had one. */
    boolean add(Link.Owner owner, Metastore metastore, Level level, MetastoreLayer layer) {
        owners.add(owner.name());
        return metastoreLayers
                        .computeIfAbsent(metastore, unused -> new EnumMap<>(Level.class))
                        .put(level, new Layers.Layer(layer, owner.loader()))
                == null;
    }

    public boolean hasLayerOf(String plugin) {
        return owners.contains(plugin);
    }

    Layers toward(Metastore metastore, boolean asWd) {
        return new Layers(
                dialers.getOrDefault(metastore, TCP),
                List.copyOf(metastoreLayers.getOrDefault(metastore, Map.of()).values()),
                asWd);
    }

    /** A description of the Thrift port's layers; empty if it has none. */
    public String terms() {
        return allTerms;
    }

    public ClientLayer.Client accept(ClientLayer.Client socket) throws IOException {
        ClientLayer.Client client = socket;
        for (ClientLayer layer : clientLayers.values()) {
            client = layer.accept(client);
        }
        return client;
    }
}
