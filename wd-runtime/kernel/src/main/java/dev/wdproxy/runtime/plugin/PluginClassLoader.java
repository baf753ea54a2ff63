package dev.wdproxy.runtime.plugin;

import dev.wdproxy.spi.Plugin;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/** Loads a plugin's classes from the JDK, the few packages that it shares with the runtime, and its own folder. */
public final class PluginClassLoader extends URLClassLoader {
    private static final List<String> SHARED = List.of(
            "dev.wdproxy.spi.",
            "org.apache.hadoop.hive.metastore.api.",
            "org.apache.thrift.",
            "com.facebook.fb303.",
            "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    public PluginClassLoader(String name, List<URL> jars) {
        super(name, jars.toArray(URL[]::new), getPlatformClassLoader());
    }

    /** Whether all plugins see this same class. It goes by package, so a test on one class path gets the same answer. */
    public static boolean isShared(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null
                || loader.equals(getPlatformClassLoader())
                || (isInSharedPackage(type.getName()) && !(loader instanceof PluginClassLoader));
    }

    private static boolean isInSharedPackage(String name) {
        return SHARED.stream().anyMatch(name::startsWith);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (isInSharedPackage(name)) {
            try {
                return Plugin.class.getClassLoader().loadClass(name);
            } catch (ClassNotFoundException e) {
                // A class that only another version of Hive or Thrift has may still come from the folder.
            }
        }
        return super.findClass(name);
    }
}
