package dev.wdproxy.runtime.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.wdproxy.spi.http.HttpException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A request's path and query, decoded. The path is split first and decoded once, and is never normalised. So routing,
 * the access check and the handler all see the same segments.
 */
record RequestTarget(List<String> segments, Map<String, List<String>> query) {
    /** Each part costs heap while its request is queued. */
    private static final int MAX_PARTS = 256;

    static RequestTarget parse(String rawPath, String rawQuery) throws HttpException {
        if (!rawPath.startsWith("/")) {
            throw new HttpException(400, "the path must start with a slash");
        }
        List<String> parts = split(rawPath.substring(1), Splitter.on('/'), "path segments");
        List<String> segments = new ArrayList<>();
        for (String part : parts.get(parts.size() - 1).isEmpty() ? parts.subList(0, parts.size() - 1) : parts) {
            String segment = decode(part);
            if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
                throw new HttpException(400, "a segment of the path is empty, '.' or '..'");
            }
            segments.add(segment);
        }
        Map<String, List<String>> query = new LinkedHashMap<>();
        for (String pair : split(rawQuery.replace('+', ' '), Splitter.on('&').omitEmptyStrings(), "query parameters")) {
            String[] sides = pair.split("=", 2);
            query.computeIfAbsent(decode(sides[0]), name -> new ArrayList<>())
                    .add(sides.length > 1 ? decode(sides[1]) : "");
        }
        query.replaceAll((name, values) -> List.copyOf(values));
        return new RequestTarget(List.copyOf(segments), Collections.unmodifiableMap(query));
    }

    /** The path to route by. A slash within a segment stays encoded, so that it cannot pass for a separator. */
    String path() {
        return segments.stream().map(text -> text.replace("/", "%2F")).collect(Collectors.joining("/", "/", ""));
    }

    /** The segments after a prefix of a path. That path is this one, or this one without its context path. */
    List<String> segmentsAfter(String prefix, String path) {
        return segments.subList(segments.size() - (depth(path) - depth(prefix)), segments.size());
    }

    private static int depth(String path) {
        return path.equals("/") ? 0 : (int) path.chars().filter(c -> c == '/').count();
    }

    private static List<String> split(String text, Splitter splitter, String what) throws HttpException {
        List<String> parts = splitter.limit(MAX_PARTS + 1).splitToList(text);
        if (parts.size() > MAX_PARTS) {
            throw new HttpException(414, "there are more than " + MAX_PARTS + " " + what);
        }
        return parts;
    }

    private static String decode(String text) throws HttpException {
        byte[] encoded = text.getBytes(UTF_8);
        ByteBuffer decoded = ByteBuffer.allocate(encoded.length);
        try {
            int at = 0;
            while (at < encoded.length) {
                byte next = encoded[at++];
                if (next == '%') {
                    next = (byte) (HexFormat.fromHexDigit(encoded[at++]) * 16 + HexFormat.fromHexDigit(encoded[at++]));
                }
                decoded.put(next);
            }
            return UTF_8.newDecoder().decode(decoded.flip()).toString();
        } catch (CharacterCodingException | NumberFormatException | ArrayIndexOutOfBoundsException e) {
            throw new HttpException(400, "the URL is not percent-encoded UTF-8");
        }
    }
}
