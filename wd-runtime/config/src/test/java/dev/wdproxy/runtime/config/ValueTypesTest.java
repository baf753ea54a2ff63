package dev.wdproxy.runtime.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The types that a plugin's record may have. */
class ValueTypesTest {
    private record Everyday(
            URI uri,
            URL url,
            UUID id,
            InetAddress address,
            Instant since,
            LocalDate day,
            LocalTime time,
            ZoneId zone,
            BigDecimal share,
            Pattern pattern,
            Path path,
            Charset charset,
            Locale locale,
            int count) {}

    record Nested(
            List<List<Integer>> rows,
            Set<TimeUnit> units,
            Map<String, List<URI>> mirrors,
            Map<String, Limits> limits,
            List<Map<String, Duration>> waits,
            List<List<Limits>> tiers,
            @Default("b, a") Set<String> order,
            Optional<Nested> inner) {}

    record Limits(@Default("1") int max) {
        public List<String> getNoKey() {
            return List.of();
        }
    }

    record Login(String user, Secret password, int attempts) {
        Login {
            if (attempts == 0) {
                throw new IllegalStateException("a bug");
            }
        }
    }

    @SuppressWarnings("URLEqualsHashCode") // It is refused.
    record OfUrls(Set<URL> mirrors) {}

    record OfClass(Optional<Class<?>> hook) {}

    record OfClasses(Map<String, List<Class<?>>> hook) {}

    record ByClass(Map<Class<?>, String> hook) {}

    @SuppressWarnings("ArrayRecordComponent") // It is refused.
    record OfArray(Class<?>[] hook) {}

    @Test
    void everydayTypesAreRead() throws Exception {
        Everyday read = read(Everyday.class, """
                uri: s3://bucket/a
                url: https://example.com/b
                id: 123e4567-e89b-12d3-a456-426614174000
                address: '::1'
                since: 2030-01-31T09:30:00+01:00
                day: 2030-01-31
                time: 09:30
                zone: Europe/London
                share: 0.10
                pattern: 'a+ '
                path: c:d
                charset: latin1
                locale: en_GB
                count: 010
                """);

        assertThat(read.uri()).isEqualTo(URI.create("s3://bucket/a"));
        assertThat(read.url()).hasToString("https://example.com/b");
        assertThat(read.id()).hasToString("123e4567-e89b-12d3-a456-426614174000");
        assertThat(read.address()).isEqualTo(InetAddress.getAllByName("::1")[0]);
        assertThat(read.since()).isEqualTo("2030-01-31T08:30:00Z");
        assertThat(read.day()).isEqualTo("2030-01-31");
        assertThat(read.time()).isEqualTo("09:30");
        assertThat(read.zone()).isEqualTo(ZoneId.of("Europe/London"));
        assertThat(read.share()).isEqualTo(new BigDecimal("0.10"));
        assertThat(read.pattern().pattern()).isEqualTo("a+ ");
        assertThat(read.path()).isEqualTo(Path.of("c:d"));
        assertThat(read.charset()).isEqualTo(ISO_8859_1);
        assertThat(read.locale()).isEqualTo(Locale.UK);
        assertThat(read.count()).isEqualTo(10);
    }

    @Test
    void eachMistakeSaysWhatIsExpectedAndNoneQuotesAnAddress() {
        assertThat(mistakes(Everyday.class, """
                        uri: https://me:hunter2@a b
                        url: nosuch://me:hunter2@a
                        id: 1
                        address: localhost
                        since: 2030-01-31
                        day: 01/02/2030
                        time: 25:00
                        zone: London
                        share: 1,5
                        pattern: (a
                        path: "a\\0"
                        charset: UTF-9
                        locale: en GB
                        count: 'null'
                        """))
                .containsExactly(
                        "f.yml:1: uri: expected a URI such as https://example.com/path",
                        "f.yml:2: url: expected a URL such as https://example.com/path",
                        "f.yml:3: id: expected a UUID, found '1'",
                        "f.yml:4: address: expected an IP address such as 10.0.0.1, found 'localhost'",
                        "f.yml:5: since: expected a timestamp such as 2030-01-31T09:30:00Z, found '2030-01-31'",
                        "f.yml:6: day: expected a date such as 2030-01-31, found '01/02/2030'",
                        "f.yml:7: time: expected a time of day such as 09:30, found '25:00'",
                        "f.yml:8: zone: expected a time zone such as Europe/London, found 'London'",
                        "f.yml:9: share: expected a number, found '1,5'",
                        "f.yml:10: pattern: expected a regular expression, found '(a'",
                        "f.yml:11: path: expected a path, found 'a\\u0000'",
                        "f.yml:12: charset: expected a character set such as UTF-8, found 'UTF-9'",
                        "f.yml:13: locale: expected a language tag such as en-GB, found 'en GB'",
                        "f.yml:14: count: expected a whole number, found 'null'");
    }

    @Test
    void collectionsNestKeepTheirOrderAndCannotBeChanged() {
        Nested read = read(Nested.class, """
                rows: [[1, 2], [], '3, 4']
                units: seconds, DAYS, hours
                mirrors: {EU_west: [a, b]}
                limits: {etl: {max: 5}, bi: {}, none: }
                waits: [{a.b: 5s}]
                tiers: [[{max: 2}]]
                inner.inner.rows: [[7]]
                """);

        assertThat(read.rows()).containsExactly(List.of(1, 2), List.of(), List.of(3, 4));
        assertThat(read.units()).containsExactly(TimeUnit.SECONDS, TimeUnit.DAYS, TimeUnit.HOURS);
        assertThat(read.mirrors()).isEqualTo(Map.of("EU_west", List.of(URI.create("a"), URI.create("b"))));
        assertThat(read.limits()).containsExactly(Map.entry("etl", new Limits(5)), Map.entry("bi", new Limits(1)));
        assertThat(read.waits()).containsExactly(Map.of("a.b", Duration.ofSeconds(5)));
        assertThat(read.tiers()).containsExactly(List.of(new Limits(2)));
        assertThat(read.order()).containsExactly("b", "a");
        assertThat(read.inner().flatMap(Nested::inner).map(Nested::rows)).contains(List.of(List.of(7)));
        for (Runnable change : List.<Runnable>of(read.rows()::clear, read.units()::clear, read.limits()::clear)) {
            assertThatThrownBy(change::run).isInstanceOf(UnsupportedOperationException.class);
        }
    }

    @Test
    void aRawListOrMapHoldsText() {
        Section root = new Configuration(Sources.of(Source.of("f.yml", "a: [007, no]\nb: {c.d: 1}"))).root();

        assertThat((Object) root.get("a", List.class).orElseThrow()).isEqualTo(List.of("007", "no"));
        assertThat((Object) root.get("b", Map.class).orElseThrow()).isEqualTo(Map.of("c.d", "1"));
    }

    @Test
    void mistakesDeepInCollectionsHaveTheirLines() {
        assertThat(mistakes(Nested.class, """
                        rows:
                        - [1]
                        - [x]
                        limits.etl.max: y
                        waits: [{a: 5}]
                        tiers: [[{maks: 2}]]
                        """))
                .containsExactly(
                        "f.yml:3: rows[1]: expected a whole number, found 'x'",
                        "f.yml:4: limits.etl.max: expected a whole number, found 'y'",
                        "f.yml:5: waits[0].a: expected a time with its unit, such as 500ms, 5s or 10m, found '5'",
                        "f.yml:6: unknown key 'maks' in tiers[0][0]; the nearest valid key is 'max'");
    }

    @ParameterizedTest
    @ValueSource(classes = {OfClass.class, OfClasses.class, ByClass.class, OfArray.class})
    void aTypeThatWouldLoadAClassIsRefusedEvenIfItsKeyIsAbsent(Class<? extends Record> type) {
        assertThatThrownBy(() -> read(type, ""))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("java.lang.Class", "cannot be the type of a key");
    }

    @Test
    void aSetOfUrlsIsRefusedSinceComparingThemLooksUpTheirHosts() {
        assertThatThrownBy(() -> read(OfUrls.class, "")).hasMessageContaining("use URI");
    }

    @Test
    void aConstructorsBugIsNotAnOperatorsMistakeAndShowsNoValue() {
        assertThatThrownBy(() -> read(Login.class, "{user: u, password: hunter2, attempts: 0}"))
                .isInstanceOf(IllegalStateException.class)
                .hasRootCauseMessage("a bug")
                .satisfies(e -> assertThat(e.toString()).doesNotContain("hunter2"));
        assertThat(mistakes(Login.class, "{user: u, password: [hunter2], attempts: 1}"))
                .containsExactly("f.yml:1: password: expected a single value");
    }

    @Test
    void aPluginsClassLoaderCanBeCollected() throws Exception {
        WeakReference<ClassLoader> loader = readInOwnLoader();
        for (int i = 0; i < 10 && loader.get() != null; i++) {
            System.gc();
        }
        assertThat(loader.get()).isNull();
    }

    private static WeakReference<ClassLoader> readInOwnLoader() throws IOException {
        OwnLoader loader = new OwnLoader();
        Class<? extends Record> type = loader.copy(PluginKeys.class).asSubclass(Record.class);
        assertThat(read(type, "{size: 1, parts: [{size: 2}]}"))
                .hasToString("PluginKeys[size=1, parts=[PluginKeys[size=2, parts=[]]]]");
        return new WeakReference<>(loader);
    }

    private static final class OwnLoader extends ClassLoader {
        Class<?> copy(Class<?> type) throws IOException {
            try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(type.getName(), bytes, 0, bytes.length);
            }
        }
    }

    private static <T extends Record> T read(Class<T> type, String yaml) {
        Configuration configuration = new Configuration(Sources.of(Source.of("f.yml", yaml)));
        T keys = configuration.root().read(type);
        configuration.reportUnknownKeys();
        configuration.problems().throwIfAny();
        return keys;
    }

    private static List<String> mistakes(Class<? extends Record> type, String yaml) {
        Configuration configuration = new Configuration(Sources.of(Source.of("f.yml", yaml)));
        try {
            configuration.root().read(type);
        } catch (Section.Unreadable reported) {
            // A required key is mistaken.
        }
        configuration.reportUnknownKeys();
        return catchThrowableOfType(ConfigurationException.class, configuration.problems()::throwIfAny)
                .problems();
    }
}
