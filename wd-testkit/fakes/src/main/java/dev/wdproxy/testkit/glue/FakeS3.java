package dev.wdproxy.testkit.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;

/**
 * S3 on loopback, with buckets in the path, for the real SDK to list, put and delete. It keeps objects' sizes but not
 * their bytes, has short pages, and checks no signature. An object's name here is {@code bucket/key}. Safe on any thread.
 */
public final class FakeS3 implements AutoCloseable {
    private static final int PAGE = 40;
    private static final Pattern KEY = Pattern.compile("<Key>(.*?)</Key>");

    private final NavigableMap<String, Long> objects = new ConcurrentSkipListMap<>();
    private final Set<String> undeletable = ConcurrentHashMap.newKeySet();
    private final HttpServer server;

    public FakeS3() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public void put(String name, long size) {
        objects.put(name, size);
    }

    /** Has each request to delete that object fail for it alone. */
    public void protect(String name) {
        undeletable.add(name);
    }

    /** In order. */
    public List<String> names() {
        return List.copyOf(objects.keySet());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath().substring(1);
            String bucket = path.split("/", 2)[0] + "/";
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String answer = switch (exchange.getRequestMethod()) {
                case "GET" -> list(bucket, query(exchange));
                case "POST" -> delete(bucket, body);
                case "PUT" -> {
                    put(path, 0);
                    yield "";
                }
                default -> throw new IOException("the fake has no such request");
            };
            byte[] bytes = answer.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(200, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private String list(String bucket, Map<String, String> query) {
        String prefix = bucket + query.getOrDefault("prefix", "");
        int most = Math.min(PAGE, Integer.parseInt(query.getOrDefault("max-keys", "1000")));
        List<Map.Entry<String, Long>> found =
                objects.tailMap(query.getOrDefault("continuation-token", ""), false).entrySet().stream()
                        .filter(object -> object.getKey().startsWith(prefix))
                        .limit(most + 1L)
                        .toList();
        StringBuilder xml =
                new StringBuilder("<ListBucketResult><IsTruncated>" + (found.size() > most) + "</IsTruncated>");
        found.stream()
                .limit(most)
                .forEach(object -> xml.append("<Contents><Key>%s</Key><Size>%d</Size></Contents>"
                        .formatted(escape(object.getKey().substring(bucket.length())), object.getValue())));
        if (found.size() > most) {
            xml.append("<NextContinuationToken>%s</NextContinuationToken>"
                    .formatted(escape(found.get(most - 1).getKey())));
        }
        return xml + "</ListBucketResult>";
    }

    private String delete(String bucket, String request) {
        StringBuilder xml = new StringBuilder("<DeleteResult>");
        KEY.matcher(request).results().forEach(key -> {
            String name = bucket
                    + key.group(1)
                            .replace("&lt;", "<")
                            .replace("&gt;", ">")
                            .replace("&quot;", "\"")
                            .replace("&amp;", "&");
            if (undeletable.contains(name)) {
                xml.append("<Error>").append(key.group()).append("<Code>AccessDenied</Code></Error>");
            } else {
                objects.remove(name);
            }
        });
        return xml + "</DeleteResult>";
    }

    private static Map<String, String> query(HttpExchange exchange) {
        Map<String, String> query = new HashMap<>();
        for (String pair :
                String.valueOf(exchange.getRequestURI().getRawQuery()).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        return query;
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
