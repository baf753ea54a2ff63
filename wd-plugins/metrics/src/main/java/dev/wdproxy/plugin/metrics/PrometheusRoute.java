package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.http.Route;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Answers a scrape in Prometheus's text format, with the label {@code application} on every series. */
record PrometheusRoute(Readings readings, String application) implements Route {
    static final String APPLICATION = "application";

    @Override
    public Response get(Request request) throws IOException {
        List<MetricFamilySamples> families = readings.take().stream()
                .map(family -> new MetricFamilySamples(
                        family.name,
                        family.type,
                        family.help,
                        family.samples.stream().map(this::labelled).toList()))
                .toList();
        StringWriter text = new StringWriter();
        TextFormat.write004(text, Collections.enumeration(families));
        return Response.ok(TextFormat.CONTENT_TYPE_004, text.toString());
    }

    private Sample labelled(Sample sample) {
        return new Sample(
                sample.name,
                prepend(APPLICATION, sample.labelNames),
                prepend(application, sample.labelValues),
                sample.value);
    }

    private static List<String> prepend(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
