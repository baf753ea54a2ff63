package dev.wdproxy.distribution.edits;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No accident gives a right, and whatever only takes rights away applies. Rights are what callers really get. */
class EditPropertyTest {
    private static final String PREFIXED = "database-resolution: PREFIXED\n";
    private static final String OPEN = """
            primary-meta-store: {name: a, remote-meta-store-uris: '${a}', access-control-type: &all READ_AND_WRITE_AND_CREATE}
            federated-meta-stores:
            - {name: b, remote-meta-store-uris: '${b}', access-control-type: *all}
            - {name: c, remote-meta-store-uris: '${c}', access-control-type: *all}
            """;

    @AutoClose
    Estate estate;

    private String server;
    private String federation;
    private Set<String> before;
    private boolean isChanged;
    private int leaksStopped;
    private int revocations;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        estate = new Estate(folder);
    }

    /** {@code -Dconfigurations=200} tries more. */
    @Test
    void holdsForRandomConfigurations() throws Exception {
        int count = Integer.getInteger("configurations", 4);
        int left = count;
        for (long seed = 0; left > 0; seed++) {
            RandomFiles files = new RandomFiles(seed);
            server = files.serverFile();
            federation = files.federationFile();
            if (estate.applyMarked(server, federation).isEmpty()) {
                left--;
                isChanged = false;
                before = estate.rights();
                damageEachLine(true);
                damageEachLine(false);
                revoke(seed);
            }
        }
        assertThat(leaksStopped).as("accidents that would have allowed more").isGreaterThan(count);
        assertThat(revocations).as("edits that only took rights away").isGreaterThan(count);
    }

    private void damageEachLine(boolean ofServer) throws Exception {
        List<String> lines = (ofServer ? server : federation)
                .lines()
                .map(line -> line + "\n")
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            String cut = String.join("", lines.subList(0, i));
            String without = cut + String.join("", lines.subList(i + 1, lines.size()));
            // A line that leads others may hand them to another key. That gives and takes at once, as a cut may.
            boolean standsAlone = !lines.get(i).matches("(?s).*:\\n|\\s*- \\S+:.*");
            tryEdit(ofServer ? cut : server, ofServer ? federation : cut, true, false);
            tryEdit(ofServer ? without : server, ofServer ? federation : without, true, standsAlone);
        }
    }

    /** Edits that an operator makes to take rights away. A few of them give some too, by uncovering a name. */
    private void revoke(long seed) throws Exception {
        List<Consumer<RandomFiles>> edits = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            int index = i;
            edits.add(files -> files.entries.get(index).put("access-control-type", "READ_ONLY"));
            edits.add(files -> {
                files.entries.get(index).put("mapped-databases", List.of());
                files.entries.get(index).remove("mapped-tables");
            });
            edits.add(files -> files.entries.remove(Math.max(1, index)));
            edits.add(files -> files.rules.add(files.rules.size() * index / 2, files.rule(true)));
        }
        edits.add(files -> files.rules.removeIf(rule -> rule.containsKey("allow")));
        edits.add(files -> files.rules.clear());
        edits.add(files -> denials(files).forEach(rule -> rule.put("deny", List.of("read"))));
        edits.add(files -> denials(files).forEach(rule -> rule.put("databases", List.of(".*"))));
        edits.add(files -> denials(files).forEach(rule -> rule.remove("tables")));
        edits.add(files -> denials(files).forEach(rule -> {
            rule.remove("groups");
            rule.put("users", List.of("*"));
        }));
        for (Consumer<RandomFiles> edit : edits) {
            RandomFiles files = new RandomFiles(seed);
            edit.accept(files);
            tryEdit(files.serverFile(), files.federationFile(), false, true);
        }
    }

    private static List<Map<String, Object>> denials(RandomFiles files) {
        return files.rules.stream().filter(rule -> rule.containsKey("deny")).toList();
    }

    private void tryEdit(String newServer, String newFederation, boolean isAccident, boolean mustApplyIfItOnlyTakes)
            throws Exception {
        if (isChanged) {
            assertThat(estate.applyMarked(server, federation)).isEmpty();
            isChanged = false;
        }
        String story = "from\n" + server + federation + "to\n" + newServer + newFederation;
        Optional<String> refusal = estate.apply(newServer, newFederation);
        if (refusal.isPresent() && !Estate.asksForTheMark(refusal)) {
            return;
        }
        if (refusal.isPresent()) {
            assertThat(estate.applyMarked(newServer, newFederation))
                    .as("%s", story)
                    .isEmpty();
        }
        isChanged = true;
        Set<String> after = estate.rights();
        Set<String> gained = Sets.difference(after, before);
        boolean onlyTakes = gained.isEmpty() && after.size() < before.size();
        if (isAccident && refusal.isEmpty()) {
            assertThat(gained).as("%s", story).isEmpty();
        }
        if (onlyTakes && mustApplyIfItOnlyTakes && !(refusal.isPresent() && givesByItself(newServer, newFederation))) {
            assertThat(refusal).as("%s", story).isEmpty();
            revocations++;
        }
        leaksStopped += refusal.isPresent() && !gained.isEmpty() ? 1 : 0;
    }

    /** A restriction counts even where the other file happens to hide the same, so the edit is tried with that one open. */
    private boolean givesByItself(String newServer, String newFederation) throws Exception {
        boolean ofServer = !newServer.equals(server);
        String mode = ofServer || server.contains(PREFIXED) ? PREFIXED : "";
        List<Set<String>> rights = new ArrayList<>();
        for (String file : ofServer ? List.of(server, newServer) : List.of(federation, newFederation)) {
            assertThat(
                            ofServer
                                    ? estate.applyMarked(mode + file.replace(PREFIXED, ""), OPEN)
                                    : estate.applyMarked(mode, file))
                    .isEmpty();
            rights.add(estate.rights());
        }
        return !rights.get(0).containsAll(rights.get(1));
    }
}
