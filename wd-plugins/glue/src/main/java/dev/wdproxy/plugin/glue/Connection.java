package dev.wdproxy.plugin.glue;

import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The SDK's clients for one catalog. They are made on first use, and open nothing until a request is sent. */
final class Connection implements AutoCloseable {
    private static final Pattern REGIONAL_HOST =
            Pattern.compile("(?:.*\\.)?glue(?:-fips)?\\.([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\..+");
    private static final Duration SOCKET_TIMEOUT = Duration.ofMinutes(1);

    private final Glue.CatalogKeys keys;
    private final RequestTimer timer;
    private final ExecutorService segments = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "wd-glue-segment");
        thread.setDaemon(true);
        return thread;
    });
    private @Nullable Sdk sdk;
    private @Nullable S3Client s3;

    Connection(Glue.CatalogKeys keys, RequestTimer timer) {
        this.timer = timer;
        this.keys = keys;
    }

    record Sdk(GlueClient client, DefaultCredentialsProvider credentials) {}

    /** Makes the client now, and returns why not if it cannot. */
    Optional<String> prepare() {
        try {
            Sdk unused = sdk();
            return Optional.empty();
        } catch (SdkException e) {
            return Optional.of("its endpoint names no region, and the AWS SDK finds none; set AWS_REGION");
        }
    }

    synchronized Sdk sdk() {
        if (sdk == null) {
            Region region = regionIn(keys.url())
                    .map(Region::of)
                    .orElseGet(() -> new DefaultAwsRegionProviderChain().getRegion());
            DefaultCredentialsProvider credentials =
                    DefaultCredentialsProvider.builder().build();
            GlueClient client = GlueClient.builder()
                    .endpointOverride(keys.url())
                    .region(region)
                    .credentialsProvider(credentials)
                    .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(SOCKET_TIMEOUT))
                    // The SDK would send a write again after a lost answer. Api retries what is safe.
                    .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry())
                            .addMetricPublisher(timer))
                    .build();
            sdk = new Sdk(client, credentials);
        }
        return sdk;
    }

    /** It has Glue's credentials. The SDK may repeat its requests, which all do the same twice. */
    synchronized S3Client s3(Optional<URI> endpoint) {
        if (s3 == null) {
            S3ClientBuilder builder = S3Client.builder()
                    .region(sdk().client().serviceClientConfiguration().region())
                    .credentialsProvider(sdk().credentials())
                    .crossRegionAccessEnabled(endpoint.isEmpty())
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(SOCKET_TIMEOUT));
            endpoint.ifPresent(url -> builder.endpointOverride(url).forcePathStyle(true));
            s3 = builder.build();
        }
        return s3;
    }

    /** A request signed for another region than its endpoint's is always turned away. */
    static Optional<String> regionIn(URI endpoint) {
        Matcher host = REGIONAL_HOST.matcher(endpoint.getHost().toLowerCase(Locale.ROOT));
        return host.matches() ? Optional.of(host.group(1)) : Optional.empty();
    }

    String address() {
        return "AWS Glue at " + keys.url();
    }

    @Nullable
    String account() {
        return keys.glueAccountId().map(String::strip).orElse(null);
    }

    ExecutorService segments() {
        return segments;
    }

    @Override
    public synchronized void close() {
        segments.shutdown();
        if (s3 != null) {
            s3.close();
        }
        if (sdk != null) {
            sdk.client().close();
            sdk.credentials().close();
        }
    }
}
