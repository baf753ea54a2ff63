package dev.wdproxy.spi.command;

import java.io.IOException;
import java.util.List;

/**
 * A subcommand of {@code bin/wd}. A plugin returns its own from {@link dev.wdproxy.spi.Plugin#commands}. Immutable.
 *
 * <p>A command runs in a process of its own, beside the running wd. It should leave the work to one of its plugin's HTTP
 * handlers, which it reaches through {@link Invocation#server}.
 *
 * @param name lower-case ASCII letters, digits and hyphens, starting with a letter
 * @param description one sentence for {@code --help}
 * @param arguments its options and parameters. wd adds {@code --help}, {@code --version}, {@code --url}, {@code
 *     --server-config} and {@code --federation-config}
 */
public record Command(String name, String description, List<Argument> arguments, Runner runner) {
    public Command {
        if (!name.matches("[a-z][a-z0-9-]*")) {
            throw new IllegalArgumentException("'" + name + "' is not a command name such as 'move'");
        }
        arguments = List.copyOf(arguments);
    }

    /** The code of a command. Plugins implement it. It runs once, on the main thread. */
    @FunctionalInterface
    public interface Runner {
        /**
         * Runs the command, once wd has checked its arguments against their declarations. Any exception other than
         * {@link CommandException} is printed, and gives exit code 1.
         *
         * @return the exit code: 0 for success
         */
        int run(Invocation invocation) throws IOException, InterruptedException;
    }
}
