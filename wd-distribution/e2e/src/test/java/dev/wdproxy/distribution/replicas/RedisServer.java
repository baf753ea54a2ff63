package dev.wdproxy.distribution.replicas;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A real Redis on loopback, with a password. It needs redis-server and redis-cli on the PATH. */
record RedisServer(Path folder, int port, Child process) implements AutoCloseable {
    static final String PASSWORD = "open-sesame";

    static RedisServer start(Path parent, int port, String... options) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(parent, "redis");
        List<String> command = new ArrayList<>(List.of("redis-server", "--bind", Loopback.HOST, "--port", "" + port));
        command.addAll(List.of("--requirepass", PASSWORD, "--save", ""));
        command.addAll(List.of(options));
        Child process = Child.start(
                "redis-server", new ProcessBuilder(command).directory(folder.toFile()), folder.resolve("log"));
        process.awaitStart(Pattern.compile("Ready to accept connections"));
        return new RedisServer(folder, port, process);
    }

    static String uri(int port) {
        return "redis://" + Loopback.HOST + ":" + port;
    }

    List<String> ask(String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("redis-cli", "-h", Loopback.HOST, "-p", "" + port));
        command.addAll(List.of(words));
        ProcessBuilder cli = new ProcessBuilder(command);
        cli.environment().put("REDISCLI_AUTH", PASSWORD);
        Child.run("redis-cli", cli, folder.resolve("answer"));
        return Files.readAllLines(folder.resolve("answer")).stream()
                .filter(line -> !line.isBlank())
                .toList();
    }

    long connectionsReceived() throws IOException, InterruptedException {
        return ask("info", "stats").stream()
                .filter(line -> line.startsWith("total_connections_received:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    /** STOP freezes it, and CONT thaws it. */
    void signal(String name) throws IOException, InterruptedException {
        String kill = "kill -" + name + " " + process.handle().pid();
        Child.run("kill", new ProcessBuilder("sh", "-c", kill), folder.resolve("answer"));
    }

    @Override
    public void close() {
        process.close();
    }
}
