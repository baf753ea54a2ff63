package dev.wdproxy.testkit.fake.hive;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operations;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/** Which methods a version of Hive has. Any thread may ask. */
public final class Personality {
    private static final Set<String> FB303 = Arrays.stream(FacebookService.Iface.class.getMethods())
            .map(Method::getName)
            .collect(Collectors.toUnmodifiableSet());

    private Personality() {}

    public static boolean has(HiveVersion version, String method) {
        return FB303.contains(method)
                || Operations.find(method)
                        .filter(found -> found.existsIn(version))
                        .isPresent();
    }
}
