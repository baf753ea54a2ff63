package dev.wdproxy.runtime.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.Scalars;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Renders a metastore's entry as Waggle Dance's JSON, from the keys that the runtime and the plugins have read. */
final class FederationJson {
    /** The field that lists the keys which are set but left out, because the request had no admin token. */
    static final String WITHHELD = "withheld";

    /** Keys that list databases or tables. If rights depend on the user, those names are not public. */
    private static final Set<String> NAME_LISTS =
            Set.of("mapped-databases", "mapped-tables", "writable-database-white-list", "database-name-mapping");

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final String FREE_FORM = "configuration-properties";
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)pass|pwd|secret|token|credential|jaas|key$");

    /** Any free-form setting could be a secret, so only these are shown. */
    private static final Pattern HARMLESS_KEY = Pattern.compile(
            "(?i)(hive\\.)?metastore\\..*(enabled|timeout|retries|delay|threads|size|principal|keepalive|ssl|mode)");

    private static final ObjectNode TEMPLATE = readTemplate();

    private FederationJson() {}

    private static ObjectNode readTemplate() {
        try (InputStream in = requireNonNull(FederationJson.class.getResourceAsStream("federation.json"))) {
            return (ObjectNode) new ObjectMapper().readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ObjectNode of(
            MetastoreEntry metastore, Generation generation, RuntimeStatus.Availability status, boolean isAdmin) {
        ObjectNode json = TEMPLATE.deepCopy();
        metastore.section().values().forEach((key, value) -> {
            if (!isAdmin && !isPublic(key, metastore, generation)) {
                if (!metastore.section().lacks(key)) {
                    json.remove(camelCase(key));
                    json.withArrayProperty(WITHHELD).add(camelCase(key));
                }
                return;
            }
            JsonNode node =
                    render(key.equals(FREE_FORM) && value instanceof Map<?, ?> settings ? masked(settings) : value);
            int dot = key.lastIndexOf('.');
            if (dot > 0) {
                json.withObject("/" + camelCase(key.substring(0, dot)).replace('.', '/'))
                        .set(camelCase(key.substring(dot + 1)), node);
            } else if (!node.isNull()
                    && (json.has(camelCase(key)) || !metastore.section().lacks(key))) {
                // A key that Waggle Dance lacks appears only where it is set.
                json.set(camelCase(key), node);
            }
        });
        return json.put("federationType", metastore.isPrimary() ? "PRIMARY" : "FEDERATED")
                .put("connectionType", generation.isTunnelled(metastore) ? "TUNNELED" : "DIRECT")
                .put("status", status.name());
    }

    /** A plugin's key may hold a secret, so it is public only if Waggle Dance shows it too. */
    private static boolean isPublic(String key, MetastoreEntry metastore, Generation generation) {
        if (TEMPLATE.has(camelCase(key))) {
            return !NAME_LISTS.contains(key) || !generation.checksUsers();
        }
        // An undeclared key comes from Settings.show, and is part of the key before its first dot.
        return metastore.section().declaredKeys().stream()
                .filter(declared -> declared.key().equals(key))
                .findFirst()
                .map(declared -> declared.owner().equals(DeclaredKey.RUNTIME))
                .orElseGet(() -> TEMPLATE.has(camelCase(key.replaceFirst("\\..*", ""))));
    }

    private static JsonNode render(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.map(FederationJson::render).orElse(NODES.nullNode());
        } else if (value instanceof Collection<?> items) {
            return NODES.arrayNode()
                    .addAll(items.stream().map(FederationJson::render).toList());
        } else if (value instanceof Map<?, ?> map) {
            ObjectNode object = NODES.objectNode();
            map.forEach((key, item) -> object.set(key.toString(), render(item)));
            return object;
        } else if (value instanceof Record && !Scalars.isScalar(value.getClass())) {
            ObjectNode object = NODES.objectNode();
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                object.set(component.getName(), render(DeclaredKey.valueOf(component, value)));
            }
            return object;
        } else if (value instanceof Boolean || value instanceof Number) {
            return NODES.pojoNode(value);
        }
        return NODES.textNode(value instanceof Duration time ? time.toMillis() + "ms" : value.toString());
    }

    private static Map<String, String> masked(Map<?, ?> settings) {
        Map<String, String> shown = new LinkedHashMap<>();
        settings.forEach((key, value) -> {
            boolean harmless = value.toString().matches("(?i)true|false")
                    || (HARMLESS_KEY.matcher(key.toString()).matches()
                            && !SECRET_KEY.matcher(key.toString()).find());
            shown.put(key.toString(), harmless ? value.toString() : Secret.MASK);
        });
        return shown;
    }

    private static String camelCase(String key) {
        return CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, key);
    }
}
