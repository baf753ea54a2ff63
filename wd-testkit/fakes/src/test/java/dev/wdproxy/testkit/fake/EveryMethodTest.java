package dev.wdproxy.testkit.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.fake.contract.Client;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FireEventRequestData;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.flushCache_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.meta_data.FieldMetaData;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks {@code Iface}: each method can be received, recorded and scripted through Hive's generated client. */
class EveryMethodTest {
    private static final Set<String> ONE_WAY = Set.of("shutdown", "reinitialize");
    private static FakeMetastore fake;

    @BeforeAll
    static void start() {
        fake = FakeMetastore.builder().start();
    }

    @AfterAll
    static void stop() {
        fake.close();
    }

    static Stream<Method> methods() {
        return Arrays.stream(Iface.class.getMethods());
    }

    @ParameterizedTest
    @MethodSource("methods")
    void isRecordedAndAnswersAsScripted(Method method) throws Exception {
        fake.clearFaults();
        fake.clearReceivedCalls();
        Object[] arguments = Arrays.stream(method.getParameterTypes())
                .map(EveryMethodTest::sample)
                .toArray();
        Object value = sample(method.getReturnType());
        fake.on(method.getName()).answer(args -> value);
        try (Client client = Client.to(fake.uri())) {
            assertThat(method.invoke(client, arguments)).isEqualTo(value);
            if (ONE_WAY.contains(method.getName())) {
                // Calls are served in order, so the one-way call has arrived once this returns.
                client.getName();
            }
            assertThat(fake.allReceivedCalls().get(0).method()).isEqualTo(method.getName());

            for (Class<?> type : method.getExceptionTypes()) {
                if (type != TException.class) {
                    TException exception = (TException) sample(type);
                    fake.on(method.getName()).fail(exception);
                    assertThatThrownBy(() -> method.invoke(client, arguments))
                            .cause()
                            .isEqualTo(exception);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aVersionKnowsExactlyItsOwnMethods(HiveVersion version) throws TException {
        try (FakeMetastore other = FakeMetastore.builder().version(version).start()) {
            for (Operation operation : Operations.all()) {
                if (!ONE_WAY.contains(operation.name())) {
                    assertThat(isUnknown(other, operation.name()))
                            .as(operation.name())
                            .isEqualTo(!operation.existsIn(version));
                }
            }
        }
    }

    private static boolean isUnknown(FakeMetastore metastore, String method) throws TException {
        try (Client client = Client.to(metastore.uri())) {
            client.call(method, new flushCache_args());
            return false;
        } catch (TApplicationException e) {
            return e.getType() == TApplicationException.UNKNOWN_METHOD;
        } catch (TTransportException refusedIdentity) {
            return false;
        }
    }

    /** A value of this type that passes Thrift's validation. */
    private static Object sample(Class<?> type) {
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        if (TBase.class.isAssignableFrom(type)) {
            return struct(type);
        }
        return switch (type.getSimpleName()) {
            case "void" -> null;
            case "boolean" -> true;
            case "short" -> (short) 1;
            case "int" -> 1;
            case "long" -> 1L;
            case "String" -> "x";
            case "List" -> List.of();
            case "Set" -> Set.of();
            case "Map" -> Map.of();
            case "ByteBuffer" -> ByteBuffer.allocate(0);
            default -> throw new IllegalArgumentException(type.getName());
        };
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Object struct(Class<?> type) {
        if (type == RequestPartsSpec.class) {
            return RequestPartsSpec.names(List.of());
        }
        if (type == FireEventRequestData.class) {
            return FireEventRequestData.insertDatas(List.of());
        }
        try {
            TBase struct = (TBase) type.getConstructor().newInstance();
            Map<TFieldIdEnum, FieldMetaData> fields =
                    (Map) type.getField("metaDataMap").get(null);
            for (Map.Entry<TFieldIdEnum, FieldMetaData> entry : fields.entrySet()) {
                if (entry.getValue().requirementType == TFieldRequirementType.REQUIRED) {
                    Field field = type.getDeclaredField(entry.getValue().fieldName);
                    struct.setFieldValue(entry.getKey(), sample(field.getType()));
                }
            }
            return struct;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
