package dev.wdproxy.plugin.policy;

import dev.wdproxy.plugin.policy.group.GroupCache;
import dev.wdproxy.plugin.policy.group.GroupSource;
import dev.wdproxy.plugin.policy.group.HostGroupKeys;
import dev.wdproxy.plugin.policy.guard.PolicyGuard;
import dev.wdproxy.plugin.policy.rule.Policy;
import dev.wdproxy.plugin.policy.rule.PolicyEdits;
import dev.wdproxy.plugin.policy.rule.Rule;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.NotEmpty;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.naming.NamePattern;
import dev.wdproxy.support.identity.GroupCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides by user, group and network who may read, write and drop what. It only narrows what other guards allow. */
public final class UserPolicy implements Plugin {
    static final String RULES = "user-policy.rules";
    static final String GROUPS = "user-policy.groups";

    /** The key in the server file. */
    public record ServerKeys(@NotEmpty @Restricts Optional<Config> userPolicy) {}

    /** The keys under it. */
    public record Config(
            @Default("false") boolean trustSetUgi,
            List<Group> groups,
            Optional<HostGroupKeys> hostGroups,
            List<Rule> rules) {}

    /** A group that the policy itself defines. The host is never asked about it. */
    public record Group(String name, Set<String> users) {}

    /** Their own questions to a metastore must not be filtered by the caller's rights, or they would see too little. */
    @Override
    public Set<String> runsBefore() {
        return Set.of("access-control", "mapped-tables");
    }

    /** For their names only, to catch a rule that is written in a client's. */
    @Override
    public Set<String> runsAfter() {
        return Set.of("database-resolver", "name-mapping");
    }

    @Override
    public void configure(PluginContext context) {
        context.settings().read(ServerKeys.class).userPolicy().ifPresent(config -> {
            new Proofreader(config, context).check();
            Map<String, Set<String>> groups = new HashMap<>();
            config.groups().forEach(group -> groups.put(group.name(), group.users()));
            GroupSource host = config.hostGroups()
                    .<GroupSource>map(keys -> new GroupCache(
                            new GroupCommand(keys.command(), keys.timeout())::groupsOf, keys, System::nanoTime))
                    .orElse(user -> Optional.empty());
            Policy policy = new Policy(config.rules(), context.metastores(), groups, host, config.trustSetUgi());
            context.intercept(Stage.GUARD, new PolicyGuard(policy, context));
            declareRestrictions(config, groups, context);
            context.addUserCheck(policy::requireAccess);
            context.explain(new Reasons(policy, context.settings()));
        });
    }

    private static void declareRestrictions(Config config, Map<String, Set<String>> groups, PluginContext context) {
        Set<String> metastores = context.metastores().stream()
                .map(metastore -> metastore.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        context.settings()
                .compareEdits(
                        "user-policy", new PolicyEdits(config.rules(), groups, metastores), PolicyEdits::loosenedIn);
        for (int i = 0; i < config.rules().size(); i++) {
            Rule rule = config.rules().get(i);
            List<Metastore> covered =
                    context.metastores().stream().filter(rule::covers).toList();
            for (NamePattern database : rule.denies() ? rule.databases() : List.<NamePattern>of()) {
                if (database.literal().isPresent()) {
                    context.settings()
                            .expectDatabase(
                                    RULES, i, covered, database.literal().get());
                }
            }
        }
    }
}
