package dev.wdproxy.runtime.generation;

import dev.wdproxy.spi.naming.HivePattern;
import dev.wdproxy.spi.naming.Naming;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A metastore's naming layers as one, the first nearest the client. With none, names stay as they are. */
final class LayeredNaming implements Naming {
    private final List<Naming> layers = new CopyOnWriteArrayList<>();

    /** Puts a layer between the client and all earlier ones. */
    void add(Naming layer) {
        layers.add(0, layer);
    }

    @Override
    public Optional<String> ownName(String clientName) {
        Optional<String> name = Optional.of(clientName);
        for (Naming layer : layers) {
            name = name.flatMap(layer::ownName);
        }
        return name;
    }

    @Override
    public List<String> clientNames(String ownName) {
        List<String> names = List.of(ownName);
        for (int i = layers.size() - 1; i >= 0; i--) {
            Naming layer = layers.get(i);
            names = names.stream()
                    .flatMap(name -> layer.clientNames(name).stream())
                    .toList();
        }
        return names;
    }

    @Override
    public Optional<HivePattern> ownPattern(HivePattern clientPattern) {
        Optional<HivePattern> pattern = Optional.of(clientPattern);
        for (Naming layer : layers) {
            pattern = pattern.flatMap(layer::ownPattern);
        }
        return pattern;
    }

    @Override
    public boolean isIdentity() {
        return layers.stream().allMatch(Naming::isIdentity);
    }

    /** So that a router can tell whether an edit has left the names alone. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LayeredNaming naming && layers.equals(naming.layers);
    }

    @Override
    public int hashCode() {
        return layers.hashCode();
    }
}
