package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Loopback;
import java.util.List;
import java.util.Optional;

/**
 * What a workload asks of a proxy.
 *
 * @param ports the metastores. The first is the primary, and calls for the table go to the second
 * @param heap the -Xmx, where a goal names one
 * @param fileKeys more lines for the top level of the federation file, where server keys may stand too
 * @param primaryKeys more lines for the primary's entry
 * @param entryKeys more lines for each federated metastore's entry
 * @param passThroughPlugins how many of those wd gets beside its own
 */
record Setup(
        List<Integer> ports,
        Optional<String> heap,
        List<String> fileKeys,
        List<String> primaryKeys,
        List<String> entryKeys,
        int passThroughPlugins) {
    static final String SERVER_YAML = "database-resolution: PREFIXED";

    static Setup of(List<Integer> ports) {
        return new Setup(ports, Optional.empty(), List.of(), List.of(), List.of(), 0);
    }

    /** The 256 MB that the manual says are enough. */
    Setup withSmallHeap() {
        return new Setup(ports, Optional.of("256m"), fileKeys, primaryKeys, entryKeys, passThroughPlugins);
    }

    Setup withFileKeys(String... lines) {
        return new Setup(ports, heap, List.of(lines), primaryKeys, entryKeys, passThroughPlugins);
    }

    /** With no restriction on any metastore. */
    Setup withWrites() {
        List<String> keys = List.of("access-control-type: READ_AND_WRITE_AND_CREATE");
        return new Setup(ports, heap, fileKeys, keys, keys, passThroughPlugins);
    }

    Setup withEntryKeys(String... lines) {
        return new Setup(ports, heap, fileKeys, primaryKeys, List.of(lines), passThroughPlugins);
    }

    Setup withPassThroughPlugins(int count) {
        return new Setup(ports, heap, fileKeys, primaryKeys, entryKeys, count);
    }

    int tablePort() {
        return ports.get(1);
    }

    String[] heapOptions() {
        return heap.stream().map(size -> "-Xmx" + size).toArray(String[]::new);
    }

    /** The name that clients of a federation have for the database of the metastore with this index. */
    static String database(int metastore) {
        return prefix(metastore) + Catalog.DATABASE;
    }

    static String prefix(int metastore) {
        return metastore == 0 ? "" : "fed" + metastore + "_";
    }

    /** One file serves both wd and Waggle Dance. */
    String federationYaml() {
        StringBuilder yaml = new StringBuilder("""
                primary-meta-store:
                  name: primary
                  remote-meta-store-uris: %s
                """.formatted(Loopback.thriftUri(ports.get(0))));
        primaryKeys.forEach(line -> yaml.append("  ").append(line).append('\n'));
        yaml.append("federated-meta-stores:\n");
        for (int i = 1; i < ports.size(); i++) {
            yaml.append("""
                    - name: fed%1$s
                      database-prefix: fed%1$s_
                      remote-meta-store-uris: %2$s
                    """.formatted(i, Loopback.thriftUri(ports.get(i))));
            entryKeys.forEach(line -> yaml.append("  ").append(line).append('\n'));
        }
        fileKeys.forEach(line -> yaml.append(line).append('\n'));
        return yaml.toString();
    }
}
