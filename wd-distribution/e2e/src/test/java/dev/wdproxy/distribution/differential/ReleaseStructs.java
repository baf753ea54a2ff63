package dev.wdproxy.distribution.differential;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.protocol.TType;

/** Which of the table's fields one release has, by the metadata in that release's own jars. */
final class ReleaseStructs implements AutoCloseable {
    private static final String API = "org.apache.hadoop.hive.metastore.api.";

    record Known(Field field, boolean optional) {}

    private record Declared(byte wire, boolean optional) {}

    private final URLClassLoader jars;
    private final boolean olderForms;
    private final Map<Shape, Map<Short, Declared>> cache = new HashMap<>();

    ReleaseStructs(HiveRelease release) throws IOException, InterruptedException {
        List<URL> urls = new ArrayList<>();
        for (Path entry : release.software().classPath()) {
            urls.add(entry.toUri().toURL());
        }
        jars = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        olderForms = release == HiveRelease.V2_3;
    }

    List<Known> fields(Shape shape) {
        Shape form = olderForms && shape.olderForm() != null ? shape.olderForm() : shape;
        return form.fields().stream()
                .filter(field -> reads(shape, field.id(), field.type().wire()))
                .map(field -> new Known(field, declared(shape).get(field.id()).optional()))
                .toList();
    }

    /** Thrift skips a field whose id it does not know, or knows with another type. */
    boolean reads(Shape shape, short id, byte wire) {
        Declared field = declared(shape).get(id);
        return field != null && field.wire() == wire;
    }

    private Map<Short, Declared> declared(Shape shape) {
        return cache.computeIfAbsent(shape, this::read);
    }

    private Map<Short, Declared> read(Shape shape) {
        try {
            Map<Short, Declared> fields = new HashMap<>();
            for (Map.Entry<?, ?> entry :
                    ((Map<?, ?>) load(shape).getField("metaDataMap").get(null)).entrySet()) {
                Object key = entry.getKey();
                Object type = member(entry.getValue(), "valueMetaData");
                byte wire = type.getClass().getSimpleName().equals("EnumMetaData")
                        ? TType.I32
                        : (Byte) member(type, "type");
                boolean optional = member(entry.getValue(), "requirementType").equals(TFieldRequirementType.OPTIONAL);
                fields.put(
                        (Short) key.getClass().getMethod("getThriftFieldId").invoke(key), new Declared(wire, optional));
            }
            return fields;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This release has no " + shape, e);
        }
    }

    private Class<?> load(Shape shape) throws ClassNotFoundException {
        boolean ofMethod = shape.name().matches(".*_(args|result)");
        try {
            return jars.loadClass(API + (ofMethod ? "ThriftHiveMetastore$" : "") + shape.name());
        } catch (ClassNotFoundException e) {
            return jars.loadClass("com.facebook.fb303.FacebookService$" + shape.name());
        }
    }

    private static Object member(Object object, String name) throws ReflectiveOperationException {
        return object.getClass().getField(name).get(object);
    }

    @Override
    public void close() throws IOException {
        jars.close();
    }
}
