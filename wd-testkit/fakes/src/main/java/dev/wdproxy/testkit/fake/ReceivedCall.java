package dev.wdproxy.testkit.fake;

import com.facebook.fb303.FacebookService;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_write_event_info_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_catalog_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_config_value_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_fields_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_fields_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_scheduled_query_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_tables_by_type_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_tables_ext_args;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/**
 * A call that reached a {@link FakeMetastore} over its socket. Any thread may read it; none should change its
 * arguments.
 *
 * @param method the name on the wire
 * @param arguments Hive's generated struct, such as {@code get_database_args}. Hive 4.1 has none for the flat {@code
 *     get_table} and {@code get_table_objects_by_name}, whose names are given in the struct of their {@code _req}
 *     forms. For the other methods that it lacks, the struct is empty.
 * @param user what {@code set_ugi} had said on this connection, if anything
 * @param metaConf what {@code setMetaConf} had set on this connection
 * @param connection the connection's number, counted from 1
 */
public record ReceivedCall(
        String method, TBase<?, ?> arguments, @Nullable String user, Map<String, String> metaConf, int connection) {
    private static final Set<String> HOUSEKEEPING = Stream.concat(
                    Stream.of("set_ugi", "setMetaConf", "get_metastore_db_uuid"),
                    Arrays.stream(FacebookService.Iface.class.getMethods()).map(Method::getName))
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<Class<?>> QUESTIONS = Set.of(
            get_catalog_args.class,
            get_tables_by_type_args.class,
            get_fields_with_environment_context_args.class,
            get_all_write_event_info_args.class,
            get_fields_req_args.class,
            get_scheduled_query_args.class,
            get_tables_ext_args.class,
            get_config_value_args.class);

    /** The arguments as their own type. */
    public <A extends TBase<?, ?>> A arguments(Class<A> type) {
        return type.cast(arguments);
    }

    /** Whether this only sets up, checks or ends a connection, or asks what the server can do. */
    public boolean isHousekeeping() {
        return HOUSEKEEPING.contains(method) || isQuestion(arguments);
    }

    /** wd asks with a few small reads, about an object called {@code wd_probe}, and for the default catalog. */
    private static boolean isQuestion(TBase<?, ?> arguments) {
        return (QUESTIONS.contains(arguments.getClass()) && arguments.toString().contains("wd_probe"))
                || (arguments instanceof get_config_value_args setting
                        && "metastore.catalog.default".equals(setting.getName()));
    }

    @Override
    public String toString() {
        String text = arguments.toString();
        return method + text.substring(text.indexOf('(')) + (user == null ? "" : " as " + user);
    }
}
