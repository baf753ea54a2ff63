package dev.wdproxy.plugin.hook;

import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/**
 * The operator's jars. Their libraries come before the plugin's, as under Spring Boot. Only what passes between wd and
 * a hook does not, so a jar that bundles Hive still works.
 */
final class HookClassLoader extends URLClassLoader {
    private static final List<String> SHARED = List.of(
            "java.",
            "javax.",
            "org.w3c.",
            "org.xml.",
            "org.apache.hadoop.",
            "org.apache.thrift.",
            "com.facebook.fb303.",
            "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    private final LoaderPath path;

    HookClassLoader(LoaderPath path) {
        super(
                "hooks",
                path.roots().stream().map(HookClassLoader::url).toArray(URL[]::new),
                FilterHook.class.getClassLoader());
        this.path = path;
    }

    private static URL url(Path root) {
        try {
            return root.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    LoaderPath path() {
        return path;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            boolean isOperators = findLoadedClass(name) == null
                    && SHARED.stream().noneMatch(name::startsWith)
                    && findResource(name.replace('.', '/') + ".class") != null;
            return isOperators ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    /** Runs a task with this as the thread's context loader, by which Hadoop and hooks find classes and files. */
    <T, E extends Exception> T within(Task<T, E> task) throws E {
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(this);
        try {
            return task.run();
        } finally {
            thread.setContextClassLoader(outer);
        }
    }

    @FunctionalInterface
    interface Task<T, E extends Exception> {
        T run() throws E;
    }
}
