package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The packaged wd, serving. */
public record RunningWd(int port, Child process) implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on thrift://\\S+:(\\d+)\\D");

    public static RunningWd start(ProcessBuilder command, Path log) throws IOException, InterruptedException {
        Child process = Child.start("wd", command, log);
        return new RunningWd(Integer.parseInt(process.awaitStart(LISTENING).group(1)), process);
    }

    public String uri() {
        return Loopback.thriftUri(port);
    }

    @Override
    public void close() {
        process.close();
    }
}
