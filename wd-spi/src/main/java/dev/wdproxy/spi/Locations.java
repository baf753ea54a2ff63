package dev.wdproxy.spi;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Implements {@link Message#mapLocations}: visits every field that holds a storage location. */
record Locations(Mapper<String, String> mapper) {
    <M extends Message<M>> M mapIn(Message<M> message) throws TException {
        return message.edit(StorageDescriptor.class, this::mapStorage)
                .edit(PartitionSpec.class, spec -> spec.setRootPath(map(spec.getRootPath())))
                .edit(Catalog.class, catalog -> catalog.setLocationUri(map(catalog.getLocationUri())))
                .edit(Database.class, database -> {
                    database.setLocationUri(map(database.getLocationUri()));
                    database.setManagedLocationUri(map(database.getManagedLocationUri()));
                })
                .edit(CreateDatabaseRequest.class, request -> {
                    request.setLocationUri(map(request.getLocationUri()));
                    request.setManagedLocationUri(map(request.getManagedLocationUri()));
                });
    }

    private void mapStorage(StorageDescriptor storage) throws TException {
        storage.setLocation(map(storage.getLocation()));
        if (storage.isSetSerdeInfo() && storage.getSerdeInfo().isSetParameters()) {
            for (Map.Entry<String, String> parameter :
                    storage.getSerdeInfo().getParameters().entrySet()) {
                // Spark reads its own tables from this, in any case of letters, and not from the location.
                if (parameter.getKey().equalsIgnoreCase("path")) {
                    parameter.setValue(map(parameter.getValue()));
                }
            }
        }
        if (storage.isSetSkewedInfo() && storage.getSkewedInfo().isSetSkewedColValueLocationMaps()) {
            for (Map.Entry<?, String> skewed :
                    storage.getSkewedInfo().getSkewedColValueLocationMaps().entrySet()) {
                skewed.setValue(map(skewed.getValue()));
            }
        }
    }

    private @Nullable String map(@Nullable String location) throws TException {
        return location == null || location.isEmpty()
                ? location
                : requireNonNull(mapper.apply(location), "a mapper returned null");
    }
}
