package dev.wdproxy.runtime.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.naming.Names;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads and writes handlers' JSON, so that a plugin needs no library for it. */
final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .addModule(new SimpleModule().addSerializer(Optional.class, new OptionalSerializer()))
            .build();

    private Json() {}

    static byte[] write(Object value) throws IOException {
        return MAPPER.writeValueAsBytes(value);
    }

    /** Its errors name the field, and never a Java class or a value, which may be a secret. */
    static <T> T read(byte[] body, Class<T> type) throws IOException {
        T value;
        try {
            value = MAPPER.readValue(body, type);
        } catch (InvalidDefinitionException pluginsMistake) {
            throw pluginsMistake;
        } catch (UnrecognizedPropertyException e) {
            throw new HttpException(400, "the body has the unknown field " + field(e));
        } catch (JsonMappingException e) {
            throw new HttpException(
                    400,
                    e.getPath().isEmpty()
                            ? "the body is not the expected JSON"
                            : "the body has an invalid value at " + field(e));
        } catch (JsonProcessingException | CharConversionException e) {
            throw new HttpException(400, "the body is not JSON");
        }
        if (value == null) {
            throw new HttpException(400, "the body is null");
        }
        return value;
    }

    private static String field(JsonMappingException failure) {
        return Names.quoted(failure.getPath().stream()
                .map(step -> step.getFieldName() != null ? step.getFieldName() : String.valueOf(step.getIndex()))
                .collect(Collectors.joining(".")));
    }

    private static final class OptionalSerializer extends JsonSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider others) throws IOException {
            others.defaultSerializeValue(((Optional<?>) value).orElse(null), out);
        }
    }
}
