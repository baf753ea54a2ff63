package dev.wdproxy.testkit.fake;

import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_aggr_stats_for_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.show_locks_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.update_table_column_statistics_args;
import org.apache.thrift.TBase;

/** The releases before 2.3 that are still in use. A fake of one is a Hive 2.3 without what came later. */
public enum EarlyRelease {
    /** Hive 1.1, as in CDH 5. It has the quirks of 1.2, and cannot read statistics of dates. */
    V1_1("add_dynamic_partitions fire_listener_event get_fields_with_environment_context"
            + " get_schema_with_environment_context"),
    /**
     * Hive 1.2, as in HDP 2. It ignores {@code CASCADE} in a context and the filters of {@code show_locks}, and its
     * {@code set_aggr_stats_for} takes only partitions.
     */
    V1_2("abort_txns add_foreign_key add_master_key add_primary_key add_token"
            + " alter_partitions_with_environment_context cache_file_metadata clear_file_metadata"
            + " create_table_with_constraints drop_constraint exchange_partitions flushCache get_all_functions"
            + " get_all_token_identifiers get_file_metadata get_file_metadata_by_expr get_foreign_keys get_master_keys"
            + " get_num_partitions_by_filter get_primary_keys get_table_meta get_token put_file_metadata"
            + " remove_master_key remove_token update_master_key"),
    /** Hive 2.1, as in CDH 6. */
    V2_1("compact2 get_partition_values get_table_objects_by_name_req get_table_req get_tables_by_type");

    private final String addedByNext;

    EarlyRelease(String addedByNext) {
        this.addedByNext = addedByNext;
    }

    /** The methods of Hive 2.3 that it lacks. */
    List<String> lacking() {
        return Stream.of(values())
                .filter(release -> release.compareTo(this) >= 0)
                .flatMap(release -> Stream.of(release.addedByNext.split(" ")))
                .toList();
    }

    /** Takes out of a call what this release would skip. */
    void skipLaterParts(TBase<?, ?> arguments) throws MetaException {
        if (this == V2_1) {
            return;
        }
        if (arguments instanceof alter_table_with_environment_context_args alter) {
            alter.unsetEnvironment_context();
        } else if (arguments instanceof show_locks_args show) {
            show.setRqst(new ShowLocksRequest());
        } else if (arguments instanceof set_aggr_stats_for_args batch
                && batch.getRequest().getColStats().stream()
                        .anyMatch(one -> one.getStatsDesc().isIsTblLevel())) {
            throw new MetaException("The statistics name no partition");
        } else if (this == V1_1
                && arguments instanceof update_table_column_statistics_args update
                && update.getStats_obj().getStatsObj().stream()
                        .anyMatch(one -> one.getStatsData().isSetDateStats())) {
            throw new MetaException("The statistics are of an unknown kind");
        }
    }
}
