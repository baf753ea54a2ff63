package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.bytebuddy.jar.asm.ClassReader;
import org.apache.hadoop.hive.metastore.api.Table;

/** Finds uses of the part of Hive's jar that compiles and passes tests, but that wd does not share with plugins. */
final class LinkageCheck {
    private static final String SHARED = "org/apache/hadoop/hive/metastore/api/";
    private static final int CLASS_CONSTANT = 7;

    private LinkageCheck() {}

    static void run(PluginContract contract, Findings findings) throws IOException {
        Class<?> plugin = contract.plugin().getClass().getNestHost();
        ClassLoader loader = plugin.getClassLoader();
        List<String> own = placesOf(internalName(plugin), loader);
        String hive = placesOf(internalName(Table.class), loader).get(0);
        Deque<String> waiting = new ArrayDeque<>(List.of(internalName(plugin)));
        Set<String> seen = new HashSet<>(waiting);
        while (!waiting.isEmpty()) {
            String user = waiting.remove();
            for (String used : classesUsedBy(user, loader)) {
                List<String> places = seen.add(used) ? placesOf(used, loader) : List.of();
                if (places.contains(own.get(0))) {
                    waiting.add(used);
                } else if (places.equals(List.of(hive)) && !used.startsWith(SHARED)) {
                    findings.add(user.replace('/', '.') + " uses " + used.replace('/', '.')
                            + ", which an installed plugin cannot load: of Hive's jar, wd shares only metastore.api");
                }
            }
        }
    }

    private static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    /** The jars and folders on the class path that have a class. */
    private static List<String> placesOf(String name, ClassLoader loader) throws IOException {
        return Collections.list(loader.getResources(name + ".class")).stream()
                .map(URL::toString)
                .map(url -> url.substring(0, Math.max(0, url.length() - (name + ".class").length())))
                .toList();
    }

    private static List<String> classesUsedBy(String name, ClassLoader loader) throws IOException {
        try (InputStream in = requireNonNull(loader.getResourceAsStream(name + ".class"))) {
            ClassReader reader = new ClassReader(in);
            char[] buffer = new char[reader.getMaxStringLength()];
            return IntStream.range(1, reader.getItemCount())
                    .map(reader::getItem)
                    .filter(at -> at > 0 && reader.readByte(at - 1) == CLASS_CONSTANT)
                    .mapToObj(at -> reader.readUTF8(at, buffer))
                    .toList();
        }
    }
}
