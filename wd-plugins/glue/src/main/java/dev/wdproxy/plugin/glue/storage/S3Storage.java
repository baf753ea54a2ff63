package dev.wdproxy.plugin.glue.storage;

import dev.wdproxy.support.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A folder is the keys with its prefix. An empty one is an object named as that prefix, as Hadoop writes it. */
public record S3Storage(Supplier<S3Client> client) implements Storage {
    @Override
    public Optional<Size> measure(Folder folder) throws IOException {
        return send(s3 -> {
            Size size = null;
            for (ListObjectsV2Response page : pages(s3, folder)) {
                for (S3Object object : page.contents()) {
                    size = size == null ? Size.NONE : size;
                    if (!object.key().endsWith("/")) {
                        size = size.plus(object.key().substring(prefixOf(folder).length()), object.size());
                    }
                }
            }
            return Optional.ofNullable(size);
        });
    }

    @Override
    public void create(Folder folder) throws IOException {
        // Without its slash the key may be a file, which a folder's marker would hide from some readers.
        String key = String.join("/", folder.segments());
        Object unused = send(s3 -> {
            boolean exists = key.isEmpty()
                    || first(s3, folder, key).stream()
                            .anyMatch(object -> object.key().equals(key))
                    || !first(s3, folder, prefixOf(folder)).isEmpty();
            return exists
                    ? key
                    : s3.putObject(
                            request -> request.bucket(folder.authority()).key(prefixOf(folder)), RequestBody.empty());
        });
    }

    @Override
    public void delete(Folder folder) throws IOException {
        // A page is as long as one request to delete may be.
        List<S3Error> errors = send(s3 -> {
            for (ListObjectsV2Response page : pages(s3, folder)) {
                List<S3Error> failed = delete(s3, folder, page.contents());
                if (!failed.isEmpty()) {
                    return failed;
                }
            }
            return List.of();
        });
        if (!errors.isEmpty()) {
            throw new IOException("S3 answered " + errors.get(0).code());
        }
    }

    @Override
    public boolean deleteIfEmpty(Folder folder) throws IOException {
        return send(s3 -> {
            List<S3Object> first = first(s3, folder, prefixOf(folder));
            return first.stream().allMatch(object -> object.key().equals(prefixOf(folder)))
                    && delete(s3, folder, first).isEmpty();
        });
    }

    /** How the keys in it begin. */
    private static String prefixOf(Folder folder) {
        return folder.segments().isEmpty() ? "" : String.join("/", folder.segments()) + "/";
    }

    private static List<S3Object> first(S3Client s3, Folder folder, String prefix) {
        return s3.listObjectsV2(request ->
                        request.bucket(folder.authority()).prefix(prefix).maxKeys(2))
                .contents();
    }

    private static Iterable<ListObjectsV2Response> pages(S3Client s3, Folder folder) {
        return s3.listObjectsV2Paginator(
                request -> request.bucket(folder.authority()).prefix(prefixOf(folder)));
    }

    private static List<S3Error> delete(S3Client s3, Folder folder, List<S3Object> objects) {
        List<ObjectIdentifier> keys = objects.stream()
                .map(object -> ObjectIdentifier.builder().key(object.key()).build())
                .toList();
        return keys.isEmpty()
                ? List.of()
                : s3.deleteObjects(request -> request.bucket(folder.authority())
                                .delete(delete -> delete.objects(keys).quiet(true)))
                        .errors();
    }

    /** The SDK's texts are left out, since they can quote a session token or a credentials file. */
    private <T> T send(Function<S3Client, T> requests) throws IOException {
        try {
            return requests.apply(client.get());
        } catch (AwsServiceException e) {
            throw new IOException("S3 answered "
                    + (e.awsErrorDetails() == null || e.awsErrorDetails().errorCode() == null
                            ? "HTTP status " + e.statusCode()
                            : e.awsErrorDetails().errorCode()));
        } catch (SdkException e) {
            throw new IOException("S3 did not answer");
        }
    }
}
