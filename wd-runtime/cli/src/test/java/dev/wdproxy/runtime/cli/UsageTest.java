package dev.wdproxy.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.cli.Shell.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                  | Commands:
            chek                                | Did you mean: wd check
            check                               | name the federation file
            check --conect                      | did you mean --connect?
            check --federation-confg=f.yml      | did you mean --federation-config?
            serve --server-confg=s.yml          | did you mean --server-config?
            check --federation-config=          | --federation-config is empty
            check --server-config= --federation-config=f.yml | --server-config is empty
            assemble -o absent/x.tgz --plugins= | is not a file in a folder that exists
            check stray                         | expected an option or --key=value
            plugins --jsn                       | --json
            explain                             | DB[.TABLE]
            explain a.b.c                       | expected DB or DB.TABLE
            explain sales.*                     | expected DB or DB.TABLE
            assemble --plugins=metrics          | --output
            assemble -o x.tgz                   | name plugins with --plugins
            """)
    void aMistakenCommandIsToldOnStandardError(String command, String expected) {
        Outcome outcome = shell.run(command.isEmpty() ? new String[0] : command.split(" ", -1));

        assertThat(outcome.status()).as("%s", outcome).isEqualTo(64);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains(expected).doesNotContain("\tat ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"serve", "check", "explain", "plugins", "assemble"})
    void everyCommandHasHelpAndVersion(String command) {
        Outcome help = shell.run(command, "--help");

        assertThat(help.status()).isZero();
        assertThat(help.out()).contains("Usage: wd " + command, "Exit codes:");
        assertThat(shell.run(command, "--version").out()).startsWith("wd ");
    }

    @Test
    void errorsAreJsonWhenThatIsAskedFor() throws Exception {
        shell.configure("prot: 1", PRIMARY + "  latency: -1\n");

        Outcome mistaken = shell.onFiles("check", "--json");
        Outcome misused = shell.run("explain", "--json");

        assertThat(mistaken.status()).isEqualTo(2);
        assertThat(mistaken.json().get("exitCode").asInt()).isEqualTo(2);
        assertThat(mistaken.json().get("errors")).hasSize(2);
        assertThat(misused.json().get("exitCode").asInt()).isEqualTo(64);
        assertThat(misused.json().at("/errors/0").asText()).contains("DB[.TABLE]");
    }

    @Test
    void pluginsListsVersionsAndKeysEvenOfOneThatRequiresAKey() throws Exception {
        Path own = Files.createDirectories(folder.resolve("home/plugins/vault"));
        Files.copy(shell.ownPlugin("Vault", "context.settings().read(Keys.class);"), own.resolve("vault.jar"));

        assertThat(new Shell(folder.resolve("home"), folder)
                        .run("plugins")
                        .out()
                        .lines())
                .containsExactly("vault 1.2", "  server     token");
        assertThat(shell.run("plugins").out())
                .containsSubsequence("access-control", "metastore  access-control-type = READ_ONLY", "audit-log")
                .containsSubsequence("database-resolver", "server     database-resolution = MANUAL")
                .containsSubsequence("ssh-tunnel", "metastore  metastore-tunnel.route");
        assertThat(texts(shell.run("plugins", "--json").json().get("plugins"), "name"))
                .hasSize(10)
                .contains("hive-compat");
    }
}
