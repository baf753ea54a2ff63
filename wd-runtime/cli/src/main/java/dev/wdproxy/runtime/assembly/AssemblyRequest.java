package dev.wdproxy.runtime.assembly;

import dev.wdproxy.runtime.config.Sources;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The arguments of {@code wd assemble}.
 *
 * @param home the installation that supplies the runtime and the named plugins
 * @param configuration the files on which the archive must be able to start
 * @param exactly the names of the plugins to include; if absent, those that the configuration needs
 * @param own the operator's plugin folders and jars
 * @param configFiles to copy into {@code conf/}, by their names there
 */
public record AssemblyRequest(
        Path home,
        Optional<Sources> configuration,
        Optional<Set<String>> exactly,
        Set<String> with,
        Set<String> without,
        List<Path> own,
        Map<String, Path> configFiles,
        boolean allowSecrets,
        Path output) {}
