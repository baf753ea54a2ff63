package dev.wdproxy.distribution.edits;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EditCasesTest {
    private static final String PREFIXED = "database-resolution: PREFIXED\n";
    private static final String A = "primary-meta-store:\n  name: a\n  remote-meta-store-uris: ${a}\n";
    private static final String B = A + "federated-meta-stores:\n- name: b\n  remote-meta-store-uris: ${b}\n";
    private static final String C = "- name: c\n  remote-meta-store-uris: ${c}\n";
    private static final String SALES = "  mapped-databases:\n  - sales\n";
    private static final String WRITABLE = "  access-control-type: READ_AND_WRITE_AND_CREATE\n";

    @AutoClose
    Estate estate;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        estate = new Estate(folder);
    }

    private Set<String> given(String server, String federation) throws Exception {
        assertThat(estate.applyMarked(server, federation)).isEmpty();
        assertThat(estate.apply(server, federation)).isEmpty();
        return estate.rights();
    }

    private String refusalOf(String server, String federation) throws Exception {
        Set<String> before = estate.rights();
        Optional<String> refusal = estate.apply(server, federation);
        assertThat(refusal).isPresent();
        assertThat(estate.rights()).isEqualTo(before);
        return refusal.orElseThrow();
    }

    @Test
    void aRestrictingKeyWithNoValueIsAMistakeEvenWithTheMark() throws Exception {
        given(PREFIXED, B + SALES);

        for (String rest : new String[] {"\n", "\n  # - sales\n", "\n  -\n", " null\n", "\n...\n"}) {
            assertThat(refusalOf(PREFIXED, B + "  mapped-databases:" + rest))
                    .contains("federation.yml:7", "write [] for none, or leave it out for all");
        }
        assertThat(estate.apply(PREFIXED, B + "  mapped-databases: []\n")).isEmpty();
        assertThat(estate.rights()).noneMatch(right -> right.contains("=b:"));
    }

    @Test
    void aCutFileIsRefusedHoweverItIsSavedUntilItEndsWithTheMark() throws Exception {
        for (String mark : new String[] {"...", "...\r\n", "...  \n\n  \n", "... # end\n# more\n"}) {
            given(PREFIXED, B + SALES);

            for (int way = 0; way < 2; way++) {
                assertThat(refusalOf(PREFIXED + "...\n", B))
                        .contains("federation.yml: the edit deletes mapped-databases of metastore 'b'", "'...'");
            }
            assertThat(refusalOf(PREFIXED, B + "# ...\n")).contains("'...'");
            assertThat(estate.apply(PREFIXED, "\uFEFF" + B.replace("\n", "\r\n") + mark))
                    .isEmpty();
            assertThat(estate.rights()).contains("bob b_hr=b:hr");
        }
    }

    @Test
    void deletingALastAccessControlTypeAppliesThoughTheMarkGoesToo() throws Exception {
        assertThat(estate.applyMarked(PREFIXED, B + WRITABLE)).isEmpty();
        assertThat(estate.rights()).contains("bob b_sales=b:sales writes t1");

        assertThat(estate.apply(PREFIXED, B)).isEmpty();

        assertThat(estate.rights()).contains("bob b_sales=b:sales").noneMatch(right -> right.contains("writes"));
    }

    @Test
    void whatIsWrittenOutGivesRightsWithNoMark() throws Exception {
        given(PREFIXED, B + SALES);

        assertThat(estate.apply(PREFIXED, B + SALES + "  - hr\n" + WRITABLE + C))
                .isEmpty();

        assertThat(estate.rights()).contains("bob b_hr=b:hr writes t1", "bob c_shop=c:shop");
    }

    @Test
    void anEditThatTakesAndDeletesARestrictionSaysThatNeitherHolds() throws Exception {
        given(PREFIXED, B + WRITABLE + SALES);

        assertThat(refusalOf(PREFIXED, B + "  latency: 1\n")).contains("not even what takes rights away");
    }

    @Test
    void aDeletedLineMayNotHandOnItsItemsOrUncoverAMergedValue() throws Exception {
        String listed = "  writable-database-white-list:\n";
        given(PREFIXED, B + SALES + listed + "  - hr\n");
        assertThat(refusalOf(PREFIXED, B + SALES + "  - hr\n")).contains("widens mapped-databases");

        String merged = B + "  <<: {access-control-type: READ_AND_WRITE_AND_CREATE}\n";
        given(PREFIXED, merged + "  access-control-type: READ_ONLY\n");
        assertThat(refusalOf(PREFIXED, merged)).contains("widens the write access");

        given(PREFIXED, B + "  mapped-databases:\n  - hr_eu\n");
        assertThat(refusalOf(PREFIXED, B + "  mapped-databases:\n  - hr")).contains("widens mapped-databases");
    }

    @Test
    void aFileThatArrivesInPiecesIsHeldAgainstTheLastWholeOne() throws Exception {
        given(PREFIXED, B + C + "  mapped-databases: [shop]\n");
        assertThat(estate.apply(PREFIXED, B)).isEmpty();

        assertThat(refusalOf(PREFIXED, B + C)).contains("deletes mapped-databases of metastore 'c'");
        assertThat(estate.apply(PREFIXED, B + C + "  mapped-databases: [shop]\n"))
                .isEmpty();
    }

    @Test
    void soItIsAfterOtherChangesBetweenThePieces() throws Exception {
        given(PREFIXED, B + C + "  mapped-databases: [shop]\n");
        assertThat(estate.apply(PREFIXED, B)).isEmpty();
        assertThat(estate.delete("b")).isEqualTo(200);
        assertThat(refusalOf(PREFIXED, B + C)).contains("deletes mapped-databases of metastore 'c'");

        String edited = PREFIXED + "fan-out-timeout: 9s\n";
        assertThat(estate.apply(edited, B)).isEmpty();
        assertThat(refusalOf(edited, B + C)).contains("deletes mapped-databases of metastore 'c'");
    }

    @Test
    void aCutDoesNotUndoADeletionThroughTheAdminApi() throws Exception {
        String whole = B + C + "...\n";
        assertThat(estate.apply(PREFIXED, whole)).isEmpty();
        assertThat(estate.delete("c")).isEqualTo(200);

        assertThat(estate.apply(PREFIXED, B)).isEmpty();
        assertThat(estate.apply(PREFIXED, whole)).isEmpty();
        assertThat(estate.rights()).contains("bob b_hr=b:hr").doesNotContain("bob c_shop=c:shop");

        assertThat(estate.apply(PREFIXED, B + "...\n")).isEmpty();
        assertThat(estate.apply(PREFIXED, whole)).isEmpty();
        assertThat(estate.rights()).contains("bob c_shop=c:shop");
    }

    @Test
    void deletingAnEntryNeedsTheMarkOnlyIfItUncoversADatabase() throws Exception {
        given(PREFIXED, B + C);
        assertThat(estate.apply(PREFIXED, B)).isEmpty();
        assertThat(refusalOf(PREFIXED, A)).contains("uncovers the database 'b_logs' of 'a'");

        given("", B + SALES + "  - hr\n");
        assertThat(estate.apply("", B + SALES)).isEmpty();
        assertThat(refusalOf("", A)).contains("uncovers the database 'sales' of 'a'");
    }

    @Test
    void anEntryThatIsDownCanBeDeletedButNotOneWhoseHeirIs() throws Exception {
        given(PREFIXED, B + C);
        estate.fakes.get("c").stop();
        assertThat(estate.apply(PREFIXED, B)).isEmpty();

        estate.fakes.get("a").stop();
        assertThat(estate.apply(PREFIXED, A).orElseThrow()).contains("may uncover a database of 'a'", "'...'");
    }

    @Test
    void aRuleForTablesMustNameAMappedDatabaseAndMayGoWithIt() throws Exception {
        String rule = "  mapped-tables:\n  - {database: %s, mapped-tables: [t1]}\n";
        given(PREFIXED, B + SALES + "  - hr\n" + rule.formatted("hr"));

        assertThat(refusalOf(PREFIXED, B + SALES + rule.formatted("sale") + "...\n"))
                .contains("federation.yml:10", "'sale' is not among the mapped-databases");
        assertThat(refusalOf(PREFIXED, B + SALES + "  - hr\n" + rule.formatted("sales")))
                .contains("deletes 'hr' under mapped-tables of metastore 'b'");
        assertThat(estate.apply(PREFIXED, B + SALES)).isEmpty();
    }

    @Test
    void policiesAreComparedByWhatTheyAllow() throws Exception {
        String policy = "user-policy:\n  groups: [{name: team, users: [%s]}]\n  rules:\n";
        String both = policy.formatted("alice, bob");
        String allow = "  - {allow: [read], users: ['*'], databases: [sales]}\n";
        String deny = "  - {deny: [read], groups: [team], tables: [t1]}\n";
        given(both + allow + deny, A);

        assertThat(refusalOf(both + allow + allow.replace("sales", "hr"), A)).contains("the denial that was rule 2");
        assertThat(refusalOf(policy.formatted("alice, carol") + allow + deny, A))
                .contains("the denial that was rule 2");
        assertThat(refusalOf(both + allow.replace(", databases: [sales]", "") + deny + deny, A))
                .contains("deletes the databases that narrowed rule 1");
        assertThat(refusalOf("verbose: true\n", A)).contains("server.yml: the edit deletes user-policy");
        String split = deny.replace("groups: [team]", "users: [bob]")
                + "  - {deny: [read], users: [ALICE], tables: ['t.*']}\n";
        assertThat(estate.apply(both + split + allow, A)).isEmpty();
        // With their grant, the denials have nothing left to trim.
        assertThat(estate.apply(both + allow.replace("'*'", "carol"), A)).isEmpty();
        assertThat(estate.rights()).isEmpty();
    }
}
