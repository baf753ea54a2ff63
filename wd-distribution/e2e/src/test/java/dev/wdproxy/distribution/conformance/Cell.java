package dev.wdproxy.distribution.conformance;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One engine on one route: its names and folders, and how to write them so that two cells can be compared. */
record Cell(Engine engine, Route route, Lake lake, Path engineFolder) {
    /** The owner's name for $db. No other cell's starts with it. */
    String ownName() {
        return "db" + number();
    }

    Path dir() {
        return lake.home.resolve("files").resolve(number());
    }

    /** A script's line as a client of wd types it. */
    String expand(String line) {
        return expandDirect(line.replace("$db", route.prefix() + "$db"));
    }

    /** The same for a client of the owner. */
    String expandDirect(String line) {
        return line.replace("$db", ownName())
                .replace("$dir", "file:" + dir())
                .replace("$server", "file:" + lake.warehouse(route.owner()))
                .replace("$client", "file:" + Client.warehouse(engineFolder))
                .replace("$unique", "unique" + number());
    }

    /**
     * Puts variables in place of what is particular to this cell. A database's folder may be named after either of its
     * names; anywhere else, the owner's name stands out.
     */
    String generalise(String text) {
        return text.replaceAll("file:/+", "/")
                .replace(dir().toString(), "$dir")
                .replace(lake.warehouse(route.owner()).toString(), "$server")
                .replace(Client.warehouse(engineFolder).toString(), "$client")
                .replace(route.prefix() + ownName(), "$db")
                .replace("/" + ownName(), "/$db")
                .replace("unique" + number(), "$unique");
    }

    /** This cell's data files by folder, wherever they have been put. Engines skip names that start with . or _. */
    Map<String, Set<String>> files() throws IOException {
        List<Path> roots = new ArrayList<>(List.of(dir()));
        for (Path warehouse : warehouses()) {
            try (Stream<Path> databases = Files.list(Files.createDirectories(warehouse))) {
                databases
                        .filter(folder -> folder.getFileName().toString().contains(ownName()))
                        .forEach(roots::add);
            }
        }
        Map<String, Set<String>> files = new TreeMap<>();
        for (Path root : roots) {
            Files.walkFileTree(root, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                    return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (!isHidden(file)) {
                        files.computeIfAbsent(file.getParent().toString(), unused -> new TreeSet<>())
                                .add(file.getFileName() + " " + attributes.lastModifiedTime());
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    // Engines remove their staging folders in the background.
                    return isHidden(file) ? FileVisitResult.CONTINUE : super.visitFileFailed(file, failure);
                }
            });
        }
        return files;
    }

    @Override
    public String toString() {
        return engine + " on " + route;
    }

    private List<Path> warehouses() {
        return Stream.concat(
                        Stream.of(Client.warehouse(engineFolder)),
                        Stream.of(Store.values()).map(lake::warehouse))
                .toList();
    }

    private String number() {
        return "%d%d".formatted(List.of(Engine.values()).indexOf(engine), Route.ALL.indexOf(route) + 1);
    }

    private static boolean isHidden(Path path) {
        return path.getFileName().toString().matches("[._].*");
    }
}
