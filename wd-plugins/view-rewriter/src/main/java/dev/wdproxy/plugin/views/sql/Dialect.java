package dev.wdproxy.plugin.views.sql;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Whose SQL a view is written in. Quotes, escapes and comments differ. */
public enum Dialect {
    HIVE('`', true),
    SPARK('`', true),
    /** Also Presto's and Athena's. */
    TRINO('"', false),
    FLINK('`', false);

    private static final Pattern BARE = Pattern.compile("[A-Za-z][A-Za-z0-9_]*");

    /** Reserved in at least one dialect. A needless quote does no harm. */
    private static final Set<String> RESERVED = Set.of("""
            all alter and anti any array as authorization between bigint binary boolean both by cache case cast char \
            check collate column commit compactionid conf connector constraint create cross cube current \
            current_catalog current_date current_path current_role current_schema current_time current_timestamp \
            current_user cursor database date dayofweek ddl deallocate decimal delete describe distinct double drop \
            else end escape except exchange execute exists extended external extract false fetch filter float floor \
            following for force foreign from full function grant group grouping having if import in inner insert int \
            integer intersect interval into is join json_array json_exists json_object json_query json_table \
            json_value lateral leading left less like listagg local localtime localtimestamp macro map minus more \
            natural none normalize not null numeric of offset older on only or order out outer over overlaps \
            partialscan partition percent pkfk_join preceding precision prepare preserve primary procedure qualify \
            range reads real recursive reduce references regexp revoke right rlike rollback rollup row rows select \
            semi session_user set skip smallint some start sync table tablesample than then time timestamp to trailing \
            transform trigger trim true truncate uescape unbounded union unique uniquejoin unknown unnest update user \
            using utc_tmestamp values varchar views when where window with""".split(" ", -1));

    final char nameQuote;
    final boolean hasBackslashEscapes;

    Dialect(char nameQuote, boolean hasBackslashEscapes) {
        this.nameQuote = nameQuote;
        this.hasBackslashEscapes = hasBackslashEscapes;
    }

    public String quoted(String name) {
        return quoted(name, nameQuote);
    }

    static String quoted(String name, char quote) {
        String mark = String.valueOf(quote);
        return mark + name.replace(mark, mark + mark) + mark;
    }

    String quotedIfNeeded(String name) {
        return BARE.matcher(name).matches() && !RESERVED.contains(name.toLowerCase(Locale.ROOT)) ? name : quoted(name);
    }
}
