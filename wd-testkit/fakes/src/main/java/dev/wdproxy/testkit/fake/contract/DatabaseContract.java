package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.AlterDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DropCatalogRequest;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetCatalogRequest;
import org.apache.hadoop.hive.metastore.api.GetDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.PrivilegeBag;
import org.apache.hadoop.hive.metastore.api.PrivilegeGrantInfo;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

/** Catalogs, databases, functions and roles. */
interface DatabaseContract extends Fixture {
    @Test
    default void databaseNamesIgnoreCase() throws TException {
        String upper = db().toUpperCase(Locale.ROOT);
        Database database = client().get_database(upper);
        assertThat(database.getName()).isEqualTo(db());
        assertThat(database.getLocationUri()).endsWith("/" + db() + ".db");
        assertThat(database.getCatalogName()).isEqualTo(since(V3_1) ? "hive" : null);
        fails(AlreadyExistsException.class, () -> client().create_database(Samples.database(upper)));
    }

    @Test
    default void refusesMissingAndInvalidDatabases() {
        assertThatThrownBy(() -> client().get_database("absent"))
                .isEqualTo(new NoSuchObjectException(since(V4_0_0) ? "database hive.absent" : "absent"));
        fails(InvalidObjectException.class, () -> client().create_database(Samples.database("back\\slash")));
        fails(
                since(V4_0_0) ? NoSuchObjectException.class : MetaException.class,
                () -> client().drop_database("absent", true, true));
    }

    @Test
    default void patternsKnowOnlyStarDotAndBar() throws TException {
        assertThat(client().get_databases("D.FAULT|" + db().substring(0, 30) + "*"))
                .containsExactlyInAnyOrder("default", db());
        for (String pattern : List.of("", "defaul", "d_fault", "d%", "[d]efault")) {
            assertThat(client().get_databases(pattern)).as(pattern).isEmpty();
        }
    }

    @Test
    default void decodesCatalogPrefixesFromHive3On() throws TException {
        if (since(V3_1)) {
            assertThat(client().get_database("@hive#" + db()).getName()).isEqualTo(db());
            assertThat(client().get_databases("@hive#")).contains("default", db());
            assertThat(client().get_databases("@hive#!")).isEmpty();
            fails(MetaException.class, () -> client().get_database("@hive"));
            fails(MetaException.class, () -> client().get_databases(null));
        } else {
            fails(NoSuchObjectException.class, () -> client().get_database("@hive#" + db()));
            assertThat(client().get_databases("@hive#")).isEmpty();
        }
    }

    @Test
    default void catalogsKeepDatabasesApart() throws TException {
        if (!since(V3_1)) {
            failsWith(TApplicationException.UNKNOWN_METHOD, client()::get_catalogs);
            return;
        }
        String location = client().get_database(db()).getLocationUri() + "/catalog";
        client().create_catalog(new CreateCatalogRequest(new Catalog(db(), location)));
        Database inner = Samples.database("inner");
        inner.setCatalogName(db());
        client().create_database(inner);
        assertThat(client().get_catalogs().getNames()).contains("hive", db());
        assertThat(client().get_databases("@" + db() + "#")).containsExactly("default", "inner");
        assertThat(client().get_all_databases()).doesNotContain("inner");
        fails(InvalidOperationException.class, () -> client().drop_catalog(new DropCatalogRequest(db())));
        client().drop_database("@" + db() + "#inner", true, false);
        client().drop_catalog(new DropCatalogRequest(db()));
        fails(NoSuchObjectException.class, () -> client().get_catalog(new GetCatalogRequest(db())));
    }

    @Test
    default void altersADatabase() throws TException {
        Database database = client().get_database(db());
        database.putToParameters("team", "shop");
        client().alter_database(db(), database);
        assertThat(client().get_database(db()).getParameters()).containsEntry("team", "shop");
    }

    @Test
    default void dropsContentsOnlyWithCascade() throws TException {
        create("orders");
        fails(InvalidOperationException.class, () -> client().drop_database(db(), true, false));
        fails(MetaException.class, () -> client().drop_database("default", true, true));
        client().drop_database(db(), true, true);
        assertThat(client().get_all_databases()).doesNotContain(db());
        fails(NoSuchObjectException.class, () -> load("orders"));
    }

    @Test
    default void databaseRequestsArriveWithHive4() throws TException {
        CreateDatabaseRequest create = new CreateDatabaseRequest(db() + "_2");
        create.setCatalogName("hive");
        if (!since(V4_0_1)) {
            failsWith(TApplicationException.UNKNOWN_METHOD, () -> client().create_database_req(create));
            return;
        }
        client().create_database_req(create);
        GetDatabaseRequest get = new GetDatabaseRequest();
        get.setName(db() + "_2");
        get.setCatalogName("hive");
        Database database = client().get_database_req(get);
        database.setDescription("changed");
        client().alter_database_req(new AlterDatabaseRequest("@hive#" + db() + "_2", database));
        assertThat(client().get_database_req(get).getDescription()).isEqualTo("changed");
        DropDatabaseRequest drop = new DropDatabaseRequest(db() + "_2", false, true, false);
        if (version() == V4_0_1) {
            fails(NoSuchObjectException.class, () -> client().drop_database_req(drop));
        }
        drop.setCatalogName("hive");
        client().drop_database_req(drop);
        fails(NoSuchObjectException.class, () -> client().get_database_req(get));
    }

    @Test
    default void keepsFunctions() throws TException {
        client().create_function(Samples.function(db(), "f"));
        fails(AlreadyExistsException.class, () -> client().create_function(Samples.function(db(), "f")));
        fails(NoSuchObjectException.class, () -> client().create_function(Samples.function("absent", "f")));
        assertThat(client().get_all_functions().getFunctions())
                .extracting(Function::getDbName)
                .contains(db());
        client().alter_function(db(), "f", Samples.function(db(), "g"));
        assertThat(client().get_functions(db(), "*")).containsExactly("g");
        assertThat(client().get_function(db(), "G").getClassName()).isEqualTo("com.example.F");
        client().drop_function(db(), "g");
        fails(NoSuchObjectException.class, () -> client().get_function(db(), "g"));
    }

    @Test
    default void keepsRolesAndGrants() throws TException {
        String role = db();
        String user = db() + "_user";
        client().create_role(new Role(role, 0, "alice"));
        client().grant_role(role, user, PrincipalType.USER, "alice", PrincipalType.USER, false);
        assertThat(client().list_roles(user, PrincipalType.USER))
                .extracting(Role::getRoleName)
                .containsExactlyInAnyOrder(role, "public");

        HiveObjectRef object = new HiveObjectRef(HiveObjectType.DATABASE, db(), null, null, null);
        PrivilegeGrantInfo select = new PrivilegeGrantInfo("SELECT", 0, "alice", PrincipalType.USER, false);
        PrivilegeBag bag =
                new PrivilegeBag(List.of(new HiveObjectPrivilege(object, role, PrincipalType.ROLE, select, "SQL")));
        client().grant_privileges(bag);
        assertThat(client().get_privilege_set(object, user, List.of())
                        .getRolePrivileges()
                        .get(role))
                .extracting(PrivilegeGrantInfo::getPrivilege)
                .containsExactly("SELECT");
        client().revoke_privileges(bag);
        assertThat(client().list_privileges(role, PrincipalType.ROLE, object)).isEmpty();
        client().drop_role(role);
        assertThat(client().get_role_names()).contains("admin", "public").doesNotContain(role);
    }
}
