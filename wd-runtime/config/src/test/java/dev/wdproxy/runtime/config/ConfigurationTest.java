package dev.wdproxy.runtime.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.config.Default;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    record Keys(
            @Default("SECONDS") TimeUnit timeUnit,
            Optional<Inner> innerPart,
            Optional<List<String>> names,
            List<Inner> parts,
            Map<String, String> properties) {}

    record Inner(
            String accountId,
            @Default("true") boolean strict,
            @Default("5s") Duration maxWait) {
        Inner {
            if (maxWait.isZero()) {
                throw new IllegalArgumentException("max-wait must be above 0");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time-unit: MINUTES\ninner-part:\n  account-id: 007\n  strict: no",
                "timeUnit: minutes\ninnerPart: {accountId: '007', strict: 'no'}",
                "TIME_UNIT: Minutes\ninner_part.account_id: 007\ninner-part:\n  strict: false",
                "time-unit: ${UNIT}\ninner-part.account-id: ${ID:00${DIGIT:7}}\ninner-part.strict: off",
                "---\r\n# Größe 日本語\r\ntime-unit: MINUTES  \r\ninner-part:\r\n  <<: {account-id: 007, strict: yes}\r\n  strict: no\r\n---\r\n"
            })
    void everySpellingGivesTheSameValues(String yaml) {
        Keys keys = read(yaml);

        assertThat(keys.timeUnit()).isEqualTo(TimeUnit.MINUTES);
        assertThat(keys.innerPart()).contains(new Inner("007", false, Duration.ofSeconds(5)));
    }

    @Test
    void anEmptyListIsNotAnAbsentOne() {
        assertThat(read("names: []").names()).contains(List.of());
        assertThat(read("names:").names()).isEmpty();
        assertThat(read("names: a, b").names()).contains(List.of("a", "b"));
        assertThat(read("").names()).isEmpty();
    }

    @Test
    void anchorsAreFollowed() {
        assertThat(read("inner-part: &i {account-id: a}\nparts: [*i, *i]").parts())
                .hasSize(2)
                .allMatch(part -> part.accountId().equals("a"));
    }

    @Test
    void aliasesNestAndMayStandForValuesKeysAndSeveralBases() {
        Keys keys = read("""
                properties: {id: &id 007, key: &key account-id}
                parts:
                - &first {*key : *id, strict: no}
                - &second {<<: *first, maxWait: 1s}
                - {max_wait: 2s, <<: [{strict: yes}, *second]}
                """);

        assertThat(keys.parts())
                .containsExactly(
                        new Inner("007", false, Duration.ofSeconds(5)),
                        new Inner("007", false, Duration.ofSeconds(1)),
                        new Inner("007", true, Duration.ofSeconds(2)));
    }

    @Test
    void whatYamlTakesForAFlagANumberOrAnObjectStaysText() {
        assertThat(read("names: [no, 0x_, 1_000, 1e3, '~', <<, !!binary '?', !!java.net.URL a, null]")
                        .names())
                .contains(List.of("no", "0x_", "1_000", "1e3", "~", "<<", "?", "a"));
    }

    @Test
    void aKeyThatIsNoTextIsNotQuoted() {
        assertThatThrownBy(() -> read("names: []\nproperties: {{ hunter2 }}"))
                .hasMessage("f.yml:2: a key must be plain text");
    }

    @Test
    void anAliasBombAndDeepNestingAreRefused() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
        for (int i = 1; i < 12; i++) {
            bomb.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]\n");
        }

        assertThatThrownBy(() -> read(bomb.toString())).hasMessageContaining("more than 1000000 values");
        assertThatThrownBy(() -> read("names: " + "[".repeat(100_000))).hasMessageContaining("32 levels");
        assertThatThrownBy(() -> read("inner-part: &a {<<: *a}")).hasMessageContaining("32 levels");
    }

    @Test
    void aMapKeepsItsKeysAsWritten() {
        assertThat(read("properties:\n  a.B_c: 1\n  a.B_c.d: ${hadoop.tmp.dir}\n  x: {y: 3}")
                        .properties())
                .isEqualTo(Map.of("a.B_c", "1", "a.B_c.d", "${hadoop.tmp.dir}", "x.y", "3"));
        assertThat(read("properties:\n  '[a.b]': ${env:HOME}/${bucket}/${UNIT}\nproperties[c.d]: 2")
                        .properties())
                .isEqualTo(Map.of("a.b", "${env:HOME}/${bucket}/minutes", "c.d", "2"));
    }

    @Test
    void theCommandLineOutranksSystemPropertiesWhichOutrankFiles() {
        Keys keys = read(new Sources(
                List.of(Source.of("f.yml", "time-unit: DAYS\nnames: [file]")),
                Map.of("timeUnit", "hours"),
                Map.of("time-unit", "minutes", "names", "property", "java.version", "17"),
                Map.of()));

        assertThat(keys.timeUnit()).isEqualTo(TimeUnit.HOURS);
        assertThat(keys.names()).contains(List.of("property"));
    }

    @Test
    void allMistakesComeInOneReportWithFileLineKeyAndNearestKey() {
        String yaml = """
                time-units: DAYS
                inner-part:
                  account-id: ${MISSING}
                  strict: maybe
                parts:
                - acount-id: x
                - {account-id: x, max-wait: 0s}
                - {account-id: x, max-wait: 5}
                names: {a: b}
                """;

        assertThatThrownBy(() -> read(yaml))
                .isInstanceOfSatisfying(
                        ConfigurationException.class,
                        e -> assertThat(e.problems())
                                .containsExactly(
                                        "f.yml:1: unknown key 'time-units'; the nearest valid key is 'time-unit'",
                                        "f.yml:3: inner-part.account-id: the variable MISSING is not set, and has no default",
                                        "f.yml:4: inner-part.strict: expected true or false, found 'maybe'",
                                        "f.yml:6: parts[0].account-id: is required",
                                        "f.yml:6: unknown key 'acount-id' in parts[0]; the nearest valid key is 'account-id'",
                                        "f.yml:7: parts[1]: max-wait must be above 0",
                                        "f.yml:8: parts[2].max-wait: expected a time with its unit, such as 500ms, 5s or 10m, found '5'",
                                        "f.yml:9: names: expected a list, with '- ' before each item"));
    }

    @Test
    void aKeyGivenTwiceIsAmbiguous() {
        assertThatThrownBy(() -> read("names: [a]\nnames: [b]")).hasMessage("f.yml:2: 'names' is given twice");
        assertThatThrownBy(() -> read("time-unit: DAYS\ntimeUnit: HOURS"))
                .hasMessage("f.yml:2: time-unit: already given at f.yml:1");
    }

    @Test
    void aSyntaxErrorNamesItsLineAndDoesNotQuoteIt() {
        assertThatThrownBy(() -> read("names: []\nproperties:\n\tpassword: hunter2"))
                .hasMessageStartingWith("f.yml:3: not YAML")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\"a\\Uhunter22\"", "\"a\\uhunter\"", "\"a\\Ufacefeed\"", "!hunter!2", "*hunter2", "@hunter2"})
    void aPasswordThatIsNotYamlIsNotQuoted(String password) {
        assertThatThrownBy(() -> read("properties:\n  password: " + password + "\nnames: []"))
                .hasMessageContaining("not YAML")
                .hasMessageNotContainingAny("hunt", "face");
    }

    @Test
    void linesAddedBelowTheEndMarkAreAMistakeThatSaysWhereItBelongs() {
        for (String added : List.of("  - b", "time-unit: DAYS")) {
            assertThatThrownBy(() -> read("names:\n  - a\n...\n" + added))
                    .hasMessageStartingWith("f.yml:4: not YAML")
                    .hasMessageEndingWith("move it to the end of the file");
        }
    }

    @Test
    void aliasesCannotUnfoldWithoutEnd() {
        assertThatThrownBy(() -> read("names: &a [*a]")).hasMessageContaining("32 levels");
    }

    @Test
    void filesReadTheSameWithAByteOrderMark(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("f.yml");
        for (var charset : List.of(UTF_8, UTF_16LE)) {
            Files.writeString(file, "\uFEFFnames: [größe]\r\n", charset);
            assertThat(read(Sources.of(Source.of(file))).names()).contains(List.of("größe"));
        }
        Files.writeString(file, "names: [größe]\n", ISO_8859_1);
        assertThatThrownBy(() -> read(Sources.of(Source.of(file)))).hasMessageEndingWith("save it as UTF-8");
        assertThatThrownBy(() -> read(Sources.of(Source.of(folder.resolve("gone.yml")))))
                .hasMessageEndingWith("gone.yml: no such file");
    }

    private static Keys read(String yaml) {
        return read(new Sources(List.of(Source.of("f.yml", yaml)), Map.of(), Map.of(), Map.of("UNIT", "minutes")));
    }

    private static Keys read(Sources sources) {
        Configuration configuration = new Configuration(sources);
        Keys keys = configuration.root().read(Keys.class);
        configuration.reportUnknownKeys();
        configuration.problems().throwIfAny();
        return keys;
    }

    @Test
    void aNoBreakSpaceIsNamedAsTheCause() {
        assertThatThrownBy(() -> read("time-unit:\u00A0DAYS\nnames: []")).hasMessageContaining("no-break space");
    }

    @Test
    void aRejectedSettingOfHivesBringsOutTheVariablesThatWereNotExpanded() {
        Configuration configuration = new Configuration(Sources.of(Source.of("f.yml", """
                configuration-properties:
                  metastore.keystore.path: wd.p12
                  metastore.keystore.password: ${STORE_PASSWORD}
                  metastore.truststore.password: ${env:STORE_PASSWORD}
                  for.a.hook: ${hadoop.tmp.dir}
                """)));
        Section root = configuration.root();
        HiveSettingsSection level =
                new HiveSettingsSection(root.read(ServerSettings.class).configurationProperties(), root);

        assertThat(level.get("keystore.password")).contains("${STORE_PASSWORD}");
        assertThat(level.get("truststore.password")).isPresent();
        // So an archive can be assembled without the secrets.
        configuration.problems().throwIfAny();
        level.reject("keystore.path", "wrong password");

        assertThatThrownBy(configuration.problems()::throwIfAny)
                .hasMessageContaining(
                        "f.yml:3: configuration-properties.metastore.keystore.password: the variable STORE_PASSWORD is not set")
                .hasMessageContaining("does not expand Hive's variables; write ${STORE_PASSWORD}")
                .hasMessageNotContaining("hadoop.tmp.dir");
    }

    @ParameterizedTest
    @ValueSource(strings = {"names: [*]", "names:\n- *\n", "names: [*_hunter2]", "properties: {password: *hunter2}"})
    void aStarWithoutQuotesIsNamedAsTheCause(String yaml) {
        assertThatThrownBy(() -> read(yaml))
                .hasMessageContaining("put quotes around a value that starts with *")
                .hasMessageNotContaining("hunter2");
    }
}
