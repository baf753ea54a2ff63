package dev.wdproxy.plugin.hook;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.MetaStoreFilterHook;

/**
 * A hook's class, found and checked.
 *
 * @param filtersDatabaseObjects whether it has Hive 4.1's method for lists of whole databases
 */
record HookClass(
        Constructor<? extends MetaStoreFilterHook> constructor,
        boolean filtersDatabaseObjects,
        HookClassLoader loader) {
    static HookClass load(String name, HookClassLoader loader) {
        requireOwnInterface();
        try {
            Class<?> type = Class.forName(name, false, loader);
            if (!MetaStoreFilterHook.class.isAssignableFrom(type)) {
                throw new UnusableHookException("it does not implement " + MetaStoreFilterHook.class.getName());
            }
            if (Modifier.isAbstract(type.getModifiers())) {
                throw new UnusableHookException("it is abstract");
            }
            LinkCheck.run(type, loader);
            return new HookClass(
                    constructorOf(type.asSubclass(MetaStoreFilterHook.class)), filtersDatabaseObjects(type), loader);
        } catch (ClassNotFoundException e) {
            throw new UnusableHookException(
                    "there is no such class in " + loader.path().describe());
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new UnusableHookException(
                    "it cannot be loaded from " + loader.path().describe(), e);
        }
    }

    /** The jars of the plugin's folder are searched by name, so one with Hive inside can come before wd's. */
    private static void requireOwnInterface() {
        CodeSource source = MetaStoreFilterHook.class.getProtectionDomain().getCodeSource();
        if (!source.equals(HookClass.class.getProtectionDomain().getCodeSource())) {
            throw new UnusableHookException(source.getLocation()
                    + " has a copy of Hive inside; move it out of the plugin's folder, and name it with -Dloader.path");
        }
    }

    private static <T> Constructor<T> constructorOf(Class<T> type) {
        for (List<Class<?>> parameters :
                List.<List<Class<?>>>of(List.of(HiveConf.class), List.of(Configuration.class), List.of())) {
            try {
                Constructor<T> constructor = type.getDeclaredConstructor(parameters.toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                return constructor;
            } catch (NoSuchMethodException e) {
                // The next form may be there.
            }
        }
        throw new UnusableHookException("it has no constructor that takes a HiveConf, a Configuration or nothing");
    }

    private static boolean filtersDatabaseObjects(Class<?> type) throws NoSuchMethodException {
        try {
            return type.getMethod("filterDatabaseObjects", List.class).getDeclaringClass() != MetaStoreFilterHook.class;
        } catch (NoClassDefFoundError e) {
            // Reflection resolves every public method, and those of a Hive 2.3 hook name a class that is gone.
            if ("org/apache/hadoop/hive/metastore/api/Index".equals(e.getMessage())) {
                return false;
            }
            throw e;
        }
    }

    String name() {
        return constructor.getDeclaringClass().getName();
    }

    MetaStoreFilterHook newInstance(HiveConf conf) {
        try {
            if (constructor.getParameterCount() == 1) {
                return constructor.newInstance(conf);
            }
            MetaStoreFilterHook hook = constructor.newInstance();
            if (hook instanceof Configurable configurable) {
                configurable.setConf(conf);
            }
            return hook;
        } catch (InvocationTargetException e) {
            throw new UnusableHookException("its constructor failed", Objects.requireNonNullElse(e.getCause(), e));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            throw new UnusableHookException("it cannot be set up", e);
        }
    }
}
