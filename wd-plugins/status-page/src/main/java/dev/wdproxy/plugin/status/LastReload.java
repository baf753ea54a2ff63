package dev.wdproxy.plugin.status;

import dev.wdproxy.spi.metrics.RuntimeStatus.Reload;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The outcome of the last reload. Its messages may quote a secret, so only the places that they name are shown. */
final class LastReload {
    private static final int MOST_PLACES = 10;

    /** What stands ahead of a message's first colon: a file with a line, or a YAML file alone. Its folder is dropped. */
    private static final Pattern PLACE = Pattern.compile("(?:[^:\n]*/)?([^:/\n]+(?::\\d+|\\.ya?ml)): ");

    private LastReload() {}

    static Html word(Optional<Reload> last) {
        return last.map(reload -> Html.of(reload.applied() ? "applied" : "<span class=\"bad\">refused</span>"))
                .orElse(Html.of("<span class=\"muted\">none</span>"));
    }

    static Html draw(Optional<Reload> last) {
        return last.map(LastReload::outcome).orElse(Html.of("<p class=\"card muted\">None since the start.</p>"));
    }

    private static Html outcome(Reload reload) {
        Html verdict = reload.applied()
                ? Html.of("<span class=\"state good\">Applied</span> %s.", Figures.ago(reload.time()))
                : Html.of(
                        "<span class=\"state bad\">Refused</span> %s. The last good configuration stays in effect.",
                        Figures.ago(reload.time()));
        return Html.of("<div class=\"card\"><p>%s</p>%s</div>", verdict, details(reload));
    }

    private static Html details(Reload reload) {
        int count = reload.messages().size();
        if (count == 0) {
            return Html.NOTHING;
        }
        String what = count == 1 ? "mistake" : "mistakes";
        if (reload.applied() && reload.messages().stream().allMatch(line -> line.endsWith("needs a restart"))) {
            what = count == 1 ? "key that needs a restart" : "keys that need a restart";
        } else if (reload.applied()) {
            what = count == 1 ? "change that is not in effect" : "changes that are not in effect";
        }
        List<String> places = reload.messages().stream()
                .map(PLACE::matcher)
                .filter(Matcher::lookingAt)
                .map(place -> place.group(1))
                .distinct()
                .limit(MOST_PLACES)
                .toList();
        return Html.of(
                "<p class=\"muted\">%s %s. The details are in the log.</p><ul>%s</ul>",
                count, what, Html.all(places.stream().map(place -> Html.of("<li><code>%s</code></li>", place))));
    }
}
