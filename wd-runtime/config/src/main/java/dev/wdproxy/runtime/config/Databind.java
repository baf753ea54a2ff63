package dev.wdproxy.runtime.config;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.BaseSettings;
import com.fasterxml.jackson.databind.cfg.CoercionConfigs;
import com.fasterxml.jackson.databind.cfg.ConfigOverrides;
import com.fasterxml.jackson.databind.cfg.DatatypeFeatures;
import com.fasterxml.jackson.databind.cfg.DefaultCacheProvider;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.DeserializerFactory;
import com.fasterxml.jackson.databind.introspect.BasicClassIntrospector;
import com.fasterxml.jackson.databind.introspect.DefaultAccessorNamingStrategy;
import com.fasterxml.jackson.databind.introspect.SimpleMixInResolver;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of an {@code ObjectMapper}. A whole one also loads Jackson's serializers and date formats, which slows
 * the start. Its caches are its own, so the classes that it has seen can be unloaded with it.
 */
final class Databind {
    private final DeserializationConfig config;
    private final DefaultDeserializationContext blueprint;

    Databind(AnnotationIntrospector introspector, DeserializerFactory factory) {
        BaseSettings base = new BaseSettings(
                new BasicClassIntrospector(),
                introspector,
                null,
                null,
                TypeFactory.createDefaultInstance(),
                null,
                null,
                null,
                Locale.ROOT,
                null,
                Base64Variants.getDefaultVariant(),
                null,
                new DefaultAccessorNamingStrategy.Provider(),
                DefaultCacheProvider.defaultInstance());
        ConfigOverrides overrides = new ConfigOverrides();
        // Only a record's canonical constructor counts, and none of its methods.
        overrides.setDefaultVisibility(new VisibilityChecker.Std(JsonAutoDetect.Visibility.NONE));
        config = new DeserializationConfig(
                        base,
                        null,
                        new SimpleMixInResolver(null),
                        null,
                        overrides,
                        new CoercionConfigs(),
                        DatatypeFeatures.defaultFeatures())
                .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                .without(DeserializationFeature.WRAP_EXCEPTIONS);
        blueprint = new DefaultDeserializationContext.Impl(factory);
    }

    JavaType typeOf(Class<?> type) {
        return config.constructType(type);
    }

    /** Reads a text, or any other object as an embedded one. */
    @Nullable
    Object read(Object input, JavaType type) throws IOException {
        try (TokenBuffer tokens = new TokenBuffer(null, false)) {
            if (input instanceof String text) {
                tokens.writeString(text);
            } else {
                tokens.writeEmbeddedObject(input);
            }
            JsonParser parser = tokens.asParserOnFirstToken();
            return blueprint.createInstance(config, parser, null).readValue(parser, type);
        }
    }
}
