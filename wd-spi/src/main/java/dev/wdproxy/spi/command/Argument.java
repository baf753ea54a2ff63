package dev.wdproxy.spi.command;

/**
 * Declares an option or a positional parameter of a {@link Command}. Create one with a factory method. Immutable.
 *
 * @param name such as {@code --to} for an option, or {@code TABLE} for a parameter
 * @param label what {@code --help} shows in place of the value
 * @param description one sentence for {@code --help}
 */
public record Argument(Kind kind, String name, String label, String description) {
    /** How an argument is written. */
    public enum Kind {
        /** An option without a value. */
        FLAG,
        /** An option with one value. It may be left out. */
        OPTION,
        /** A positional value that must be given. */
        PARAMETER,
        /** A positional value that may be left out. Declare it after the required ones. */
        OPTIONAL_PARAMETER
    }

    public Argument {
        boolean isOption = kind == Kind.FLAG || kind == Kind.OPTION;
        if (!name.matches(isOption ? "--[a-z][a-z0-9-]*" : "[^-\\s]\\S*")) {
            throw new IllegalArgumentException(
                    "'" + name + "' is not a name such as " + (isOption ? "'--dry-run'" : "'TABLE'"));
        }
    }

    /** An option without a value, such as {@code --dry-run}. */
    public static Argument flag(String name, String description) {
        return new Argument(Kind.FLAG, name, "", description);
    }

    /** An option with a value, written as {@code --to=new} or {@code --to new}. */
    public static Argument option(String name, String label, String description) {
        return new Argument(Kind.OPTION, name, label, description);
    }

    /** A positional value that must be given. */
    public static Argument parameter(String name, String description) {
        return new Argument(Kind.PARAMETER, name, name, description);
    }

    /** A positional value that may be left out. */
    public static Argument optionalParameter(String name, String description) {
        return new Argument(Kind.OPTIONAL_PARAMETER, name, name, description);
    }
}
