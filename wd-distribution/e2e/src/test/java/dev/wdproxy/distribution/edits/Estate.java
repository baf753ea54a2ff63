package dev.wdproxy.distribution.edits;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Tables;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/** Three metastores, and a wd with the real guards that reads two real files. YAML names them ${a}, ${b} and ${c}. */
final class Estate implements AutoCloseable {
    static final Map<String, List<String>> DATABASES =
            Map.of("a", List.of("sales", "b_logs"), "b", List.of("sales", "logs", "hr"), "c", List.of("logs", "shop"));
    static final List<String> TABLES = List.of("t1", "t2");
    static final List<String> USERS = List.of("alice", "bob");
    private static final Set<String> PLUGINS =
            Set.of("database-resolver", "name-mapping", "mapped-tables", "access-control", "user-policy");

    final Map<String, FakeMetastore> fakes = new HashMap<>();
    private final Path folder;
    private final Server wd;
    private boolean byRename;

    Estate(Path folder) throws IOException, TException {
        this.folder = folder;
        Map<String, String> uris = new HashMap<>();
        DATABASES.forEach((name, databases) -> {
            FakeMetastore.Builder fake = FakeMetastore.builder();
            databases.forEach(database -> fake.database(database, db -> {
                db.parameter("is", name + ":" + database);
                TABLES.forEach(db::table);
            }));
            fakes.put(name, fake.start());
            uris.put(name, fakes.get(name).uri());
        });
        for (String name : DATABASES.keySet()) {
            Iface direct = fakes.get(name).direct();
            Database usual = direct.get_database("default");
            usual.putToParameters("is", name + ":default");
            direct.alter_database("default", usual);
        }
        save("server.yml", "");
        save("federation.yml", "primary-meta-store: {name: a, remote-meta-store-uris: '${a}'}");
        List<Plugin> plugins = ServiceLoader.load(Plugin.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(plugin -> PLUGINS.contains(plugin.name()))
                .toList();
        List<Source> files =
                List.of(Source.of(folder.resolve("server.yml")), Source.of(folder.resolve("federation.yml")));
        Map<String, String> http = Map.of(
                "port",
                "0",
                "bind-address",
                "127.0.0.1",
                "server.port",
                "0",
                "server.address",
                "127.0.0.1",
                "admin-token",
                "token");
        wd = Server.start(new Sources(files, http, Map.of(), uris), plugins, folder);
    }

    /** Deletes a metastore through the admin API, and returns the status. */
    int delete(String name) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + wd.listenHttp().get(0).getPort() + "/api/admin/federations/" + name);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Authorization", "Bearer token")
                .DELETE()
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    /** Saves both files, in place and by a rename in turn, and reloads. Returns the refusal, if there is one. */
    Optional<String> apply(String server, String federation) throws IOException {
        byRename = !byRename;
        save("server.yml", server);
        save("federation.yml", federation);
        try {
            wd.proxy().reload();
            return Optional.empty();
        } catch (ConfigurationException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    Optional<String> applyMarked(String server, String federation) throws IOException {
        return apply(server + "...\n", federation + "...\n");
    }

    static boolean asksForTheMark(Optional<String> refusal) {
        return refusal.filter(text -> text.contains("ends with the line '...'")).isPresent();
    }

    private void save(String name, String text) throws IOException {
        if (byRename) {
            Files.move(
                    Files.writeString(folder.resolve("new"), text),
                    folder.resolve(name),
                    StandardCopyOption.ATOMIC_MOVE);
        } else {
            Files.writeString(folder.resolve(name), text);
        }
    }

    /** What callers really get: who sees which database under which name, and reads or writes which table in it. */
    Set<String> rights() throws IOException, TException {
        Set<String> rights = new TreeSet<>();
        for (String user : USERS) {
            InetAddress address = InetAddress.getByName(user.equals("alice") ? "10.1.0.1" : "10.2.0.1");
            Iface client = wd.proxy()
                    .client(new Caller(Optional.empty(), List.of(), Optional.of(address))
                            .provenAs(user, new Caller.Proof("test")));
            for (String name : orNone(client::get_all_databases)) {
                String seen = user + " " + name + "="
                        + client.get_database(name).getParameters().get("is");
                rights.add(seen);
                for (String table : client.get_all_tables(name)) {
                    Table read = client.get_table_req(Tables.request(null, name, table))
                            .getTable();
                    rights.add(seen + " reads " + table);
                    rights.addAll(orNone(() -> {
                        client.alter_table(name, table, read);
                        return List.of(seen + " writes " + table);
                    }));
                }
            }
        }
        return rights;
    }

    private static List<String> orNone(Attempt attempt) throws TException {
        try {
            return attempt.run();
        } catch (TException e) {
            if (!String.valueOf(e.getMessage()).contains("wd refused")) {
                throw e;
            }
            return List.of();
        }
    }

    private interface Attempt {
        List<String> run() throws TException;
    }

    @Override
    public void close() {
        wd.close();
        fakes.values().forEach(FakeMetastore::close);
    }
}
