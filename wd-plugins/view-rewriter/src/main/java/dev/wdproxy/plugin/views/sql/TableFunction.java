package dev.wdproxy.plugin.views.sql;

import java.util.List;
import java.util.Set;

/**
 * A function that stands where a table does. It may look a table up by a name that it is given as a string.
 *
 * @param name its canonical parts
 * @param strings the strings among its arguments, without their quotes
 */
public record TableFunction(List<String> name, List<String> strings) {
    /** Built into the engines, and known to take strings only as values. */
    private static final Set<String> HARMLESS = Set.of("""
            cumulate exclude_columns explode explode_outer hop inline inline_outer json_table json_tuple matchpath \
            noop noopstreaming noopwithmap noopwithmapstreaming parse_url_tuple posexplode posexplode_outer range \
            sequence session stack tumble unnest variant_explode variant_explode_outer""".split(" ", -1));

    boolean mayNameTable() {
        return !strings.isEmpty() && !(name.size() == 1 && HARMLESS.contains(name.get(0)));
    }
}
