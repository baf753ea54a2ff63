package dev.wdproxy.plugin.policy.rule;

import dev.wdproxy.spi.naming.NamePattern;
import dev.wdproxy.support.identity.Network;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One of a rule's lists, such as its databases, in a form that can be held against another rule's. */
final class RulePart {
    /** What a list that is left out holds. */
    private static final Item ALL = new Item(Kind.ALL, "", "");

    private static final Item ANY_USER = new Item(Kind.ANY_USER, "", "");

    private final Map<String, Item> items = new LinkedHashMap<>();

    /** The items that can stand for more than themselves. */
    private final List<Item> wide = new ArrayList<>();

    private RulePart(Stream<Item> all) {
        all.forEach(item -> items.put(item.key(), item));
        items.values().stream()
                .filter(item -> item.kind() != Kind.NAME && item.kind() != Kind.USER)
                .forEach(wide::add);
    }

    /** A rule's rights, metastores, databases, tables, networks and callers, in that order. */
    static List<RulePart> of(Rule rule, Map<String, Set<String>> groups) {
        // To deny a right is to deny those that build on it.
        Stream<Right> rights = rule.denies()
                ? Stream.of(Right.values())
                        .filter(right -> rule.deny().stream().anyMatch(denied -> denied.compareTo(right) <= 0))
                : rule.allow().stream();
        return List.of(
                new RulePart(rights.map(right -> name(right.name()))),
                orAll(rule.metastores().stream().map(RulePart::name).toList()),
                orAll(rule.databases().stream().map(RulePart::name).toList()),
                orAll(rule.tables().stream().map(RulePart::name).toList()),
                orAll(rule.networks().stream()
                        .map(network -> new Item(Kind.NETWORK, network.toString(), network))
                        .toList()),
                new RulePart(callers(rule, groups)));
    }

    private static RulePart orAll(List<Item> items) {
        return new RulePart(items.isEmpty() ? Stream.of(ALL) : items.stream());
    }

    private static Item name(String name) {
        return new Item(Kind.NAME, name.toLowerCase(Locale.ROOT), "");
    }

    private static Item name(NamePattern pattern) {
        return pattern.literal()
                .map(RulePart::name)
                .orElseGet(() -> new Item(Kind.EXPRESSION, pattern.toString(), NamePattern.anyOf(List.of(pattern))));
    }

    /** As {@link Audience} has it: a denial ignores case, and also holds for callers with no name. */
    private static Stream<Item> callers(Rule rule, Map<String, Set<String>> groups) {
        if (rule.users().isEmpty() && rule.groups().isEmpty()) {
            return Stream.of(ALL);
        }
        List<Item> callers = new ArrayList<>();
        Stream.concat(
                        rule.users().stream(),
                        rule.groups().stream().flatMap(group -> groups.getOrDefault(group, Set.of()).stream()))
                .map(user -> user.equals(Rule.ANY_USER) ? ANY_USER : caller(Kind.USER, user, rule))
                .forEach(callers::add);
        rule.groups().stream()
                .filter(group -> !groups.containsKey(group))
                .forEach(group -> callers.add(caller(Kind.HOST_GROUP, group, rule)));
        if (rule.denies()) {
            callers.add(callers.contains(ANY_USER) ? ALL : new Item(Kind.NAMELESS, "", ""));
        }
        return callers.stream();
    }

    private static Item caller(Kind kind, String name, Rule rule) {
        return new Item(kind, rule.denies() ? name.toLowerCase(Locale.ROOT) : name, "");
    }

    Collection<Item> items() {
        return items.values();
    }

    boolean isAll() {
        return items.containsKey(ALL.key());
    }

    /**
     * Whether it surely holds all that an item stands for.
     *
     * @param holdsAny the expressions that are taken to hold any other, since that cannot be worked out
     */
    boolean holds(Item item, Predicate<String> holdsAny) {
        return items.containsKey(item.key())
                || wide.stream().anyMatch(own -> switch (own.kind()) {
                    case ALL -> true;
                    case ANY_USER -> item.kind() == Kind.USER || item.kind() == Kind.HOST_GROUP;
                    case EXPRESSION -> item.kind() == Kind.EXPRESSION ? holdsAny.test(own.text()) : own.matches(item);
                    default -> own.matches(item);
                });
    }

    /** Whether it may hold some of what an item stands for. */
    boolean mayMeet(Item item) {
        return isAll() || item.kind() == Kind.ALL || items().stream().anyMatch(item::mayMeet);
    }

    enum Kind {
        ALL,
        NAME,
        EXPRESSION,
        NETWORK,
        USER,
        ANY_USER,
        HOST_GROUP,
        NAMELESS
    }

    /** Its matcher is a test of names for an expression, and the {@link Network} for one. */
    record Item(Kind kind, String text, Object matcher) {
        String key() {
            return kind + " " + text;
        }

        @SuppressWarnings("unchecked")
        boolean matches(Item other) {
            return kind == Kind.EXPRESSION
                    ? other.kind == Kind.NAME && ((Predicate<String>) matcher).test(other.text)
                    : matcher instanceof Network network
                            && other.matcher instanceof Network inner
                            && network.includes(inner);
        }

        boolean mayMeet(Item other) {
            return switch (kind) {
                case NAME, NETWORK -> key().equals(other.key()) || matches(other) || other.matches(this);
                case EXPRESSION -> other.kind != Kind.NAME || matches(other);
                case USER -> other.kind != Kind.USER || text.equalsIgnoreCase(other.text);
                case NAMELESS -> false;
                default -> true;
            };
        }
    }
}
