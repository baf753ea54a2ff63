package dev.wdproxy.distribution.packages;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The image's recipe and the Kubernetes manifests agree with each other and with wd. No container is started. */
class ContainerIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> PROBES = List.of("startupProbe", "livenessProbe", "readinessProbe");

    static Map<String, JsonNode> manifests = new HashMap<>();
    static List<String> recipe;
    static JsonNode pod;
    static JsonNode container;
    static JsonNode server;

    @TempDir
    Path folder;

    @BeforeAll
    static void read() throws IOException {
        try (Stream<Path> files = Files.list(Build.module().resolve("src/kubernetes"))) {
            for (Path file : files.toList()) {
                JsonNode manifest = yaml(Files.readString(file));
                manifests.put(manifest.required("kind").asText(), manifest);
            }
        }
        recipe = Files.readAllLines(Build.module().resolve("src/image/Dockerfile"));
        pod = at("Deployment", "/spec/template/spec");
        container = pod.requiredAt("/containers/0");
        server = yaml(at("ConfigMap", "/data/wd-server.yml").asText());
    }

    @Test
    void everySelectorFindsThePods() {
        assertThat(List.of(
                        at("Deployment", "/spec/selector/matchLabels"),
                        at("Service", "/spec/selector"),
                        at("PodDisruptionBudget", "/spec/selector/matchLabels")))
                .containsOnly(at("Deployment", "/spec/template/metadata/labels"));
        assertThat(at("Deployment", "/spec/replicas").asInt()).isGreaterThan(1);
    }

    @Test
    void portsAreThoseOfTheConfiguration() {
        int thrift = server.required("port").asInt();
        int http = server.requiredAt("/server/port").asInt();

        assertThat(container
                        .required("ports")
                        .valueStream()
                        .collect(toMap(
                                port -> port.required("name").asText(),
                                port -> port.required("containerPort").asInt())))
                .isEqualTo(Map.of("thrift", thrift, "http", http));
        assertThat(at("Service", "/spec/ports").findValuesAsText("targetPort")).containsExactly("thrift", "http");
        assertThat(instructions("EXPOSE")).containsExactly(thrift + " " + http);
        assertThat(PROBES)
                .map(probe ->
                        container.requiredAt("/" + probe + "/httpGet/port").asText())
                .containsOnly("http");
    }

    @Test
    void runsAsTheImagesUserWhoIsNotRoot() {
        JsonNode security = pod.required("securityContext");

        assertThat(security.required("runAsUser").asInt()).isPositive();
        assertThat(instructions("USER")).containsExactly(security.get("runAsUser") + ":" + security.get("runAsGroup"));
    }

    @Test
    void aStopOutwaitsThePauseAndTheDrain() {
        int pause = container.requiredAt("/lifecycle/preStop/exec/command/1").asInt();
        int drain = server.required("thrift-server-stop-timeout-val-in-seconds").asInt();

        assertThat(pod.required("terminationGracePeriodSeconds").asInt()).isGreaterThan(pause + drain);
    }

    @Test
    void theConfigMapIsMountedWholeSoThatEditsArrive() {
        assertThat(named(pod.required("volumes"), "config").requiredAt("/configMap/name"))
                .isEqualTo(at("ConfigMap", "/metadata/name"));
        assertThat(container.findValues("subPath")).isEmpty();
    }

    @Test
    void theImagesCommandAcceptsTheConfigMapServesItAndAnswersTheProbes() throws Exception {
        Path home = Installation.unpack(folder.resolve("unpacked")).home();
        Files.move(home, Files.createDirectory(folder.resolve("opt")).resolve("wd"));
        try (FakeMetastore fake = FakeMetastore.builder().database("sales").start()) {
            mountConfigMap(fake.uri());

            Child.run("wd check", entryPoint(List.of("check")), folder.resolve("check.log"));

            List<String> arguments = words("CMD");
            arguments.addAll(
                    List.of("--port=0", "--server.port=0", "--bind-address=127.0.0.1", "--server.address=127.0.0.1"));
            try (RunningWd wd = RunningWd.start(entryPoint(arguments), folder.resolve("log"));
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                assertThat(client.get_all_databases()).contains("sales", "legacy_sales");
                String port = wd.process()
                        .awaitLog(Pattern.compile("HTTP port (\\d+)\\D"))
                        .group(1);
                for (String probe : PROBES) {
                    String path =
                            container.requiredAt("/" + probe + "/httpGet/path").asText();
                    HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                            .build();
                    assertThat(HttpClient.newHttpClient()
                                    .send(request, BodyHandlers.ofString())
                                    .body())
                            .as(probe)
                            .isEqualTo("{\"status\":\"UP\"}");
                }
            }
        }
    }

    private void mountConfigMap(String metastore) throws IOException {
        String path = named(container.required("volumeMounts"), "config")
                .required("mountPath")
                .asText();
        Path mount = Files.createDirectories(Path.of(folder + path));
        for (Map.Entry<String, JsonNode> file : at("ConfigMap", "/data").properties()) {
            Files.writeString(
                    mount.resolve(file.getKey()), file.getValue().asText().replaceAll("thrift://\\S+", metastore));
        }
    }

    /** What a container would run, with this test's folder for its root. */
    private ProcessBuilder entryPoint(List<String> arguments) throws IOException {
        List<String> command = words("ENTRYPOINT");
        command.set(0, folder + command.get(0));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        for (String variable : instructions("ENV")) {
            String[] pair = variable.split("=", 2);
            builder.environment().put(pair[0], pair[1].startsWith("/") ? folder + pair[1] : pair[1]);
        }
        return builder;
    }

    private static List<String> instructions(String keyword) {
        return recipe.stream()
                .filter(line -> line.startsWith(keyword + " "))
                .map(line -> line.substring(keyword.length() + 1))
                .toList();
    }

    private static List<String> words(String keyword) throws IOException {
        return new ArrayList<>(List.of(JSON.readValue(instructions(keyword).get(0), String[].class)));
    }

    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode at(String kind, String pointer) {
        return manifests.get(kind).requiredAt(pointer);
    }

    private static JsonNode yaml(String text) {
        return JSON.valueToTree(new Yaml().load(text));
    }
}
