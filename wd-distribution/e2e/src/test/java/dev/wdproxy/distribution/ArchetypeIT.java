package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Folders;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial, with its own command and YAML: generates a plugin, builds it, installs it and calls it. */
class ArchetypeIT {
    private static final Path ROOT = Build.module().getParent();

    /** A local repository of this test's own, so that nothing is written to the user's. */
    private static final Path REPOSITORY = Build.target().resolve("archetype-repository");

    /** What the user has downloaded is not downloaded again. All else comes from where their settings say. */
    private static final String USERS_REPOSITORY =
            """
            <id>downloaded</id>
            <url>%s</url>
            <releases><checksumPolicy>ignore</checksumPolicy></releases>
            <snapshots><enabled>false</enabled></snapshots>
            """.formatted(Build.repository().toUri().toString().replace("&", "&amp;"));

    /** It depends on slf4j-api, which wd shares. */
    private static final String LIBRARY = """
            <dependency>
              <groupId>org.slf4j</groupId><artifactId>jcl-over-slf4j</artifactId><version>2.0.20</version>
            </dependency>
            """;

    @TempDir
    Path folder;

    @Test
    void aGeneratedPluginPassesItsTestsAndActsInTheArchive() throws Exception {
        stageThisBuild();
        Path project = generate();
        Path pom = project.resolve("pom.xml");
        Files.writeString(
                pom,
                withUsersRepository(Files.readString(pom)).replace("</dependencies>", LIBRARY + "</dependencies>"));
        Path built = Files.createDirectories(project.resolve("target/plugins/write-freeze"));
        Files.createFile(built.resolve("from-an-earlier-build.jar"));

        String log = maven(project, List.of("verify"));

        assertThat(log)
                .containsPattern("Tests run: [1-9].*Skipped: 0.* in com.example.WriteFreezeTest")
                .containsPattern("Tests run: [1-9].*Skipped: 0.* in com.example.TwoMetastoresTest")
                .containsPattern("Tests run: [1-9].* in com.example.WriteFreezeContractTest");
        assertThat(built.toFile().list())
                .containsExactlyInAnyOrder("write-freeze-1.0-SNAPSHOT.jar", "jcl-over-slf4j-2.0.20.jar");
        try (JarFile jar =
                new JarFile(built.resolve("write-freeze-1.0-SNAPSHOT.jar").toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Wd-Version"))
                    .isEqualTo(Build.version());
        }

        Installation installation = Installation.unpack(folder.resolve("opt"));
        Files.move(built, installation.home().resolve("plugins/write-freeze"));
        assertThat(listPlugins(installation)).contains("write-freeze 1.0-SNAPSHOT");
        assertThatSalesIsFrozen(installation);
    }

    private List<String> listPlugins(Installation installation) throws Exception {
        ProcessBuilder command =
                new ProcessBuilder(installation.home().resolve("bin/wd").toString(), "plugins");
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Path listed = folder.resolve("plugins.log");
        Child.run("wd plugins", command, listed);
        return Files.readAllLines(listed);
    }

    private void assertThatSalesIsFrozen(Installation installation) throws Exception {
        try (FakeMetastore primary = FakeMetastore.builder()
                .database("sales", db -> db.table("orders"))
                .database("scratch", db -> db.table("draft"))
                .start()) {
            WdConfig config = WdConfig.write(
                    folder.resolve("run"), fromTutorial("```yaml\n(.*?)```"), """
                    primary-meta-store:
                      name: main
                      remote-meta-store-uris: %s
                      access-control-type: READ_AND_WRITE_AND_CREATE
                    """.formatted(primary.uri()));
            Path checked = folder.resolve("check.log");
            Child.run("wd check", installation.wd("check", config), checked);
            assertThat(checked).content().contains(fromTutorial("now lists `(.*?)`"));

            try (RunningWd wd = installation.serve(config);
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                client.drop_table("scratch", "draft", true);
                assertThatThrownBy(() -> client.drop_table("sales", "orders", true))
                        .hasMessage(fromTutorial("`(wd refused .*?)`"));
            }
            assertThat(primary.direct().get_all_tables("scratch")).isEmpty();
            assertThat(primary.direct().get_all_tables("sales")).containsExactly("orders");
        }
    }

    /** Stands in for the tutorial's "mvn install". Maven looks no further for what its local repository has. */
    private static void stageThisBuild() throws IOException {
        stage(ROOT, Folders.recreate(REPOSITORY.resolve("dev/wdproxy")));
    }

    /** Copies the POM of a module and of those under it, with each jar that has been built. */
    private static void stage(Path module, Path group) throws IOException {
        String pom = Files.readString(module.resolve("pom.xml"));
        String artifact = elements(pom.replaceFirst("(?s)<parent>.*?</parent>", ""), "artifactId")
                .get(0);
        Path staged = Files.createDirectories(group.resolve(artifact).resolve(Build.version()));
        String name = artifact + "-" + Build.version();
        Files.writeString(staged.resolve(name + ".pom"), pom);
        // A plugin's jar is built into its folder.
        for (String output : List.of("target", "target/plugins/" + module.getFileName())) {
            Path jar = module.resolve(output).resolve(name + ".jar");
            if (Files.exists(jar)) {
                Files.copy(jar, staged.resolve(name + ".jar"), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        for (String child : elements(pom, "module")) {
            stage(module.resolve(child), group);
        }
    }

    private static List<String> elements(String xml, String tag) {
        return Pattern.compile("<" + tag + ">(.*?)</")
                .matcher(xml)
                .results()
                .map(element -> element.group(1))
                .toList();
    }

    private Path generate() throws Exception {
        // Short of replacing the user's settings, only a POM can tell Maven of another repository.
        Path launcher = Files.createDirectories(folder.resolve("launcher"));
        Files.writeString(launcher.resolve("pom.xml"), withUsersRepository("""
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>com.example</groupId><artifactId>launcher</artifactId><version>1</version>
                </project>
                """));
        List<String> arguments = new ArrayList<>(
                List.of(fromTutorial("mvn (-B \\S+:generate .*?)\ncd ").split("[\\s\\\\]+", -1)));
        arguments.add("-DoutputDirectory=" + folder);
        maven(launcher, arguments);
        return folder.resolve("write-freeze");
    }

    private static String withUsersRepository(String pom) {
        return pom.replace("</project>", """
                <repositories><repository>%1$s</repository></repositories>
                <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
                </project>""".formatted(USERS_REPOSITORY));
    }

    private static String maven(Path project, List<String> arguments) throws Exception {
        ProcessBuilder maven = new ProcessBuilder(Build.maven(REPOSITORY, arguments)).directory(project.toFile());
        maven.environment().put("JAVA_HOME", System.getProperty("java.home"));
        maven.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
        Path log = project.resolve("maven.log");
        Child.run("Maven", maven, log);
        return Files.readString(log);
    }

    private static String fromTutorial(String regex) throws IOException {
        Matcher found = Pattern.compile(regex, Pattern.DOTALL)
                .matcher(Files.readString(ROOT.resolve("docs/writing-a-plugin.md")));
        assertThat(found.find()).as("the tutorial has /%s/", regex).isTrue();
        return found.group(1);
    }
}
