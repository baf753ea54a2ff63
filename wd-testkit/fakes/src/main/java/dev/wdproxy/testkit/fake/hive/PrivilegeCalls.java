package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.GetPrincipalsInRoleRequest;
import org.apache.hadoop.hive.metastore.api.GetPrincipalsInRoleResponse;
import org.apache.hadoop.hive.metastore.api.GetRoleGrantsForPrincipalRequest;
import org.apache.hadoop.hive.metastore.api.GetRoleGrantsForPrincipalResponse;
import org.apache.hadoop.hive.metastore.api.GrantRevokePrivilegeRequest;
import org.apache.hadoop.hive.metastore.api.GrantRevokePrivilegeResponse;
import org.apache.hadoop.hive.metastore.api.GrantRevokeRoleRequest;
import org.apache.hadoop.hive.metastore.api.GrantRevokeRoleResponse;
import org.apache.hadoop.hive.metastore.api.GrantRevokeType;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.PrincipalPrivilegeSet;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.PrivilegeBag;
import org.apache.hadoop.hive.metastore.api.PrivilegeGrantInfo;
import org.apache.hadoop.hive.metastore.api.Role;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Roles and grants. They are stored and listed, and never enforced, as in a metastore with no authorizer. */
interface PrivilegeCalls extends Calls {
    @Override
    default boolean create_role(Role role) throws TException {
        role.setCreateTime(Store.now());
        if (store().roles.putIfAbsent(role.getRoleName(), role) != null) {
            throw refusal("Role " + role.getRoleName() + " already exists.");
        }
        return true;
    }

    @Override
    default boolean drop_role(String name) throws TException {
        if (Store.BUILT_IN_ROLES.contains(name)) {
            throw new MetaException("public,admin roles can't be dropped.");
        }
        store().roles.remove(name);
        store().members.removeIf(member -> member.getRoleName().equals(name));
        store().grants.removeIf(grant -> isFor(grant, name, PrincipalType.ROLE));
        return true;
    }

    @Override
    default List<String> get_role_names() {
        return List.copyOf(store().roles.keySet());
    }

    @Override
    default boolean grant_role(
            String role,
            String principal,
            PrincipalType type,
            String grantor,
            PrincipalType grantorType,
            boolean option)
            throws TException {
        if (!store().roles.containsKey(role)
                || memberships(principal, type).anyMatch(m -> m.getRoleName().equals(role))) {
            throw refusal("Role " + role + " does not exist, or " + principal + " already has it");
        }
        store().members.add(new RolePrincipalGrant(role, principal, type, option, Store.now(), grantor, grantorType));
        return true;
    }

    @Override
    default boolean revoke_role(String role, String principal, PrincipalType type) {
        store().members
                .removeAll(memberships(principal, type)
                        .filter(m -> m.getRoleName().equals(role))
                        .toList());
        return true;
    }

    @Override
    default GrantRevokeRoleResponse grant_revoke_role(GrantRevokeRoleRequest request) throws TException {
        String role = request.getRoleName();
        String principal = request.getPrincipalName();
        PrincipalType type = request.getPrincipalType();
        if (request.getRequestType() == GrantRevokeType.GRANT) {
            grant_role(role, principal, type, request.getGrantor(), request.getGrantorType(), request.isGrantOption());
        } else if (request.isGrantOption()) {
            memberships(principal, type)
                    .filter(m -> m.getRoleName().equals(role))
                    .forEach(m -> m.setGrantOption(false));
        } else {
            revoke_role(role, principal, type);
        }
        GrantRevokeRoleResponse response = new GrantRevokeRoleResponse();
        response.setSuccess(true);
        return response;
    }

    @Override
    default List<Role> list_roles(String principal, PrincipalType type) {
        return get_role_grants_for_principal(new GetRoleGrantsForPrincipalRequest(principal, type))
                .getPrincipalGrants()
                .stream()
                .map(member -> store().roles.get(member.getRoleName()))
                .toList();
    }

    /** Every user is in {@code public}. */
    @Override
    default GetRoleGrantsForPrincipalResponse get_role_grants_for_principal(GetRoleGrantsForPrincipalRequest request) {
        String principal = request.getPrincipal_name();
        PrincipalType type = request.getPrincipal_type();
        List<RolePrincipalGrant> grants =
                new ArrayList<>(memberships(principal, type).toList());
        if (type == PrincipalType.USER) {
            grants.add(new RolePrincipalGrant("public", principal, type, false, 0, null, null));
        }
        return new GetRoleGrantsForPrincipalResponse(grants);
    }

    @Override
    default GetPrincipalsInRoleResponse get_principals_in_role(GetPrincipalsInRoleRequest request) {
        return new GetPrincipalsInRoleResponse(store().members.stream()
                .filter(member -> member.getRoleName().equals(request.getRoleName()))
                .toList());
    }

    private Stream<RolePrincipalGrant> memberships(String principal, PrincipalType type) {
        return store().members.stream()
                .filter(member -> member.getPrincipalName().equals(principal) && member.getPrincipalType() == type);
    }

    @Override
    default boolean grant_privileges(PrivilegeBag bag) throws TException {
        if (!held(bag).isEmpty()) {
            throw refusal("The privilege is already granted");
        }
        for (HiveObjectPrivilege grant : Names.orEmpty(bag.getPrivileges())) {
            grant.getGrantInfo().setCreateTime(Store.now());
            store().grants.add(grant);
        }
        return true;
    }

    @Override
    default boolean revoke_privileges(PrivilegeBag bag) throws TException {
        if (held(bag).size() < bag.getPrivilegesSize()) {
            throw refusal("No such grant found");
        }
        store().grants.removeAll(held(bag));
        return true;
    }

    @Override
    default GrantRevokePrivilegeResponse grant_revoke_privileges(GrantRevokePrivilegeRequest request)
            throws TException {
        if (request.getRequestType() == GrantRevokeType.GRANT) {
            grant_privileges(request.getPrivileges());
        } else if (request.isRevokeGrantOption()) {
            held(request.getPrivileges()).forEach(grant -> grant.getGrantInfo().setGrantOption(false));
        } else {
            revoke_privileges(request.getPrivileges());
        }
        GrantRevokePrivilegeResponse response = new GrantRevokePrivilegeResponse();
        response.setSuccess(true);
        return response;
    }

    private List<HiveObjectPrivilege> held(PrivilegeBag bag) {
        return Names.orEmpty(bag.getPrivileges()).stream()
                .flatMap(wanted ->
                        list_privileges(wanted.getPrincipalName(), wanted.getPrincipalType(), wanted.getHiveObject())
                                .stream()
                                .filter(grant -> grant.getGrantInfo()
                                        .getPrivilege()
                                        .equals(wanted.getGrantInfo().getPrivilege())))
                .toList();
    }

    /** No principal means any, and so does an object with no type. */
    @Override
    default List<HiveObjectPrivilege> list_privileges(
            @Nullable String principal, @Nullable PrincipalType type, HiveObjectRef object) {
        return store().grants.stream()
                .filter(grant -> principal == null || isFor(grant, principal, type))
                .filter(grant -> !object.isSetObjectType() || identity(object).equals(identity(grant.getHiveObject())))
                .toList();
    }

    @Override
    default PrincipalPrivilegeSet get_privilege_set(HiveObjectRef object, String user, List<String> groups) {
        List<String> users = Stream.ofNullable(user).toList();
        List<String> roles = users.stream()
                .flatMap(name -> list_roles(name, PrincipalType.USER).stream())
                .map(Role::getRoleName)
                .toList();
        return new PrincipalPrivilegeSet(
                granted(object, users, PrincipalType.USER),
                granted(object, Names.orEmpty(groups), PrincipalType.GROUP),
                granted(object, roles, PrincipalType.ROLE));
    }

    private Map<String, List<PrivilegeGrantInfo>> granted(
            HiveObjectRef object, List<String> names, PrincipalType type) {
        Map<String, List<PrivilegeGrantInfo>> granted = new TreeMap<>();
        for (String name : names) {
            granted.put(
                    name,
                    list_privileges(name, type, object).stream()
                            .map(HiveObjectPrivilege::getGrantInfo)
                            .toList());
        }
        return granted;
    }

    /** Hive 2 lets an exception through that these methods don't declare. */
    private TException refusal(String message) {
        return store().hasCatalogs() ? new MetaException(message) : new InvalidObjectException(message);
    }

    private static boolean isFor(HiveObjectPrivilege grant, String principal, @Nullable PrincipalType type) {
        return principal.equals(grant.getPrincipalName()) && type == grant.getPrincipalType();
    }

    private List<Object> identity(HiveObjectRef object) {
        return List.of(
                object.getObjectType(),
                store().name(object.getCatName(), object.getDbName()),
                Names.normal(object.getObjectName()),
                Names.orEmpty(object.getPartValues()),
                Names.normal(object.getColumnName()));
    }
}
