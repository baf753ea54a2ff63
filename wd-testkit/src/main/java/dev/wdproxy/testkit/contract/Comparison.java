package dev.wdproxy.testkit.contract;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares calls made under some special condition with the same calls made plainly. Any thread may add to it. */
final class Comparison {
    private static final Pattern KEY = Pattern.compile("\\[.*?]");

    private final Map<Request, Observation> plain = new HashMap<>();
    private final List<Suspect> suspects = new CopyOnWriteArrayList<>();
    private final UnaryOperator<String> normal;

    /** Makes the plain calls. Values and paths are normalised before they are compared. */
    Comparison(Client client, List<Request> requests, UnaryOperator<String> normal) {
        this.normal = normal;
        requests.forEach(request -> plain.put(request, client.call(request)));
    }

    Observation plain(Request request) {
        return requireNonNull(plain.get(request));
    }

    /** Records the result of a call that should match the plain one. */
    void expect(Request request, Observation seen, String circumstance) {
        if (!seen.isSameAs(plain(request))) {
            suspects.add(new Suspect(request, seen, circumstance));
        }
    }

    /** Reports the differences. It repeats the plain calls first, to ignore values such as time stamps. */
    void report(Client client, Findings findings) {
        for (Suspect suspect : suspects) {
            Observation before = plain(suspect.request());
            Observation after = client.call(suspect.request());
            boolean allForwarded = Stream.of(before, suspect.seen(), after)
                    .allMatch(one -> one.forwarded().isPresent());
            Map<String, String> expected = facts(before);
            Map<String, String> again = facts(after);
            Map<String, String> actual = facts(suspect.seen());
            Stream.concat(expected.keySet().stream(), actual.keySet().stream())
                    .filter(path -> allForwarded || !path.startsWith("call."))
                    .filter(path -> Objects.equals(expected.get(path), again.get(path)))
                    .filter(path -> !Objects.equals(expected.get(path), actual.get(path)))
                    .findFirst()
                    .ifPresent(path -> findings.add(
                            "treats " + suspect.request() + " differently " + suspect.circumstance() + ": " + path
                                    + " is " + shown(actual.get(path)) + ", not "
                                    + shown(expected.get(path)),
                            suspect.seen().failure()));
        }
    }

    private static String shown(@Nullable String value) {
        return value == null ? "absent" : Ascii.truncate(value, 200, "...");
    }

    private Map<String, String> facts(Observation observation) {
        Map<String, String> facts = new LinkedHashMap<>();
        observation
                .facts()
                .forEach((path, value) ->
                        facts.put(normalKeys(path), value.startsWith("'") ? normal.apply(value) : value));
        return facts;
    }

    private String normalKeys(String path) {
        return KEY.matcher(path).replaceAll(key -> Matcher.quoteReplacement(normal.apply(key.group())));
    }

    private record Suspect(Request request, Observation seen, String circumstance) {}
}
