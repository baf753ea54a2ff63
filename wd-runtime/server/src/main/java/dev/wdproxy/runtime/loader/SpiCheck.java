package dev.wdproxy.runtime.loader;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Type;

/** Refuses at the start a plugin that was built for a newer SPI, which would otherwise fail in the middle of a call. */
final class SpiCheck {
    static final String MANIFEST_KEY = "Wd-Version";

    private static final String SPI = "dev/wdproxy/spi/";
    private static final Pattern RELEASE = Pattern.compile("(\\d{1,6})\\.(\\d{1,6})\\b.*");

    // Tags in a class file's constant pool.
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;

    private SpiCheck() {}

    /** Uses the version in the manifest, or without one, the SPI members that the classes refer to. */
    static void check(Path jar, String runtimeVersion) throws IOException {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            if (file.getEntry("META-INF/services/" + Plugin.class.getName()) == null) {
                return;
            }
            Manifest manifest = file.getManifest();
            String builtFor =
                    manifest == null ? null : manifest.getMainAttributes().getValue(MANIFEST_KEY);
            Optional<String> reason = builtFor != null && rank(builtFor) >= 0 && rank(runtimeVersion) >= 0
                    ? Optional.of("it was built for wd " + builtFor)
                            .filter(any -> rank(builtFor) > rank(runtimeVersion))
                    : firstMissing(file).map(member -> "it uses " + member);
            if (reason.isPresent()) {
                throw new ConfigurationException(
                        jar + ": the plugin needs a newer SPI: " + reason.get() + ", and this is wd " + runtimeVersion
                                + ". Upgrade wd, or build the plugin against this version");
            }
        }
    }

    /** Orders versions by major and minor number, since patch releases do not change the SPI. -1 if it is no version. */
    private static long rank(String version) {
        Matcher parts = RELEASE.matcher(version.strip());
        return parts.matches() ? Long.parseLong(parts.group(1)) * 1_000_000 + Long.parseLong(parts.group(2)) : -1;
    }

    private static Optional<String> firstMissing(JarFile file) throws IOException {
        for (JarEntry entry : Collections.list(file.entries())) {
            if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF/")) {
                try (InputStream in = file.getInputStream(entry)) {
                    Optional<String> missing = firstMissing(new ClassReader(in));
                    if (missing.isPresent()) {
                        return missing;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> firstMissing(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int item = 1; item < reader.getItemCount(); item++) {
            int at = reader.getItem(item);
            int tag = at == 0 ? 0 : reader.readByte(at - 1);
            boolean isMember = tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD;
            String owner = tag == CLASS ? reader.readUTF8(at, buffer) : isMember ? reader.readClass(at, buffer) : "";
            if (owner.startsWith(SPI)) {
                int member = isMember ? reader.getItem(reader.readUnsignedShort(at + 2)) : 0;
                String name = isMember ? reader.readUTF8(member, buffer) : "";
                if (!exists(owner.replace('/', '.'), name, isMember ? reader.readUTF8(member + 2, buffer) : "")) {
                    return Optional.of(owner.replace('/', '.') + (isMember ? "." + name : ""));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean exists(String className, String member, String descriptor) {
        try {
            Class<?> type = Class.forName(className, false, Plugin.class.getClassLoader());
            if (!descriptor.startsWith("(")) {
                return member.isEmpty()
                        || Arrays.stream(type.getFields())
                                .anyMatch(field -> field.getName().equals(member));
            }
            if (member.equals("<init>")) {
                return Arrays.stream(type.getDeclaredConstructors())
                        .map(Type::getConstructorDescriptor)
                        .anyMatch(descriptor::equals);
            }
            return Stream.of(type.getMethods(), type.getDeclaredMethods(), Object.class.getMethods())
                    .flatMap(Arrays::stream)
                    .anyMatch(method -> method.getName().equals(member)
                            && Type.getMethodDescriptor(method).equals(descriptor));
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
