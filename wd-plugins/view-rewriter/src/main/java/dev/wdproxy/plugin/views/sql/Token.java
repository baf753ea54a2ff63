package dev.wdproxy.plugin.views.sql;

import dev.wdproxy.spi.naming.Names;

/**
 * A piece of a query, and where it lies.
 *
 * @param text a name without its quotes, or a symbol; empty for a literal
 * @param key the text as names and keywords are compared
 */
record Token(Kind kind, String text, String key, int start, int end) {
    static final Token NONE = new Token(Kind.SYMBOL, "", 0, 0);

    enum Kind {
        WORD,
        QUOTED,
        LITERAL,
        SYMBOL
    }

    Token(Kind kind, String text, int start, int end) {
        this(kind, text, Names.canonical(text), start, end);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    /** Whether it is this keyword or symbol; what is quoted is neither. */
    boolean is(String keywordOrSymbol) {
        return kind != Kind.QUOTED && key.equals(keywordOrSymbol);
    }

    /** The keyword that it would be, if any. */
    String word() {
        return kind == Kind.WORD ? key : "";
    }
}
