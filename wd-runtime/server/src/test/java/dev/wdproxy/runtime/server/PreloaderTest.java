package dev.wdproxy.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreloaderTest {
    @Test
    void itLoadsTheLibrariesWithoutStartingTheLog() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        List<String> loaded = new ArrayList<>();
        try (URLClassLoader fresh =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        loaded.add(name);
                        return super.findClass(name);
                    }
                }) {
            Method run = fresh.loadClass(Preloader.class.getName()).getDeclaredMethod("run");
            run.setAccessible(true);
            run.invoke(null);
        }

        assertThat(loaded)
                .contains("com.google.inject.Guice", "org.apache.hadoop.hive.metastore.api.Table")
                .anyMatch(name -> name.contains("jackson.databind"))
                .noneMatch(name -> name.startsWith("org.slf4j.") || name.startsWith("org.apache.logging."));
    }
}
