package dev.wdproxy.runtime.http;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Runs a limited number of requests at once, and queues the rest without a thread.
 *
 * <p>It shares its threads by the rule of the metastores' pools. A client gets a thread only while more are free than it
 * holds, or than an eighth of all, whichever is less. A freed thread goes to the client that holds the fewest.
 */
final class RequestQueue {
    private final Executor workers;
    private final int reserve;

    /** Only those with a request, in the order of their turns. */
    private final Map<Object, Client> clients = new LinkedHashMap<>();

    private int free;

    RequestQueue(int threads, Executor workers) {
        this.workers = workers;
        free = threads;
        reserve = Math.max(1, threads / 8);
    }

    synchronized void submit(Object client, Runnable request) {
        clients.computeIfAbsent(client, Client::new).queued.add(request);
        startNext();
    }

    /** Does nothing if the request has started. */
    synchronized void cancel(Object key, Runnable request) {
        Client client = clients.get(key);
        if (client != null && client.queued.remove(request)) {
            forgetIfIdle(client);
        }
    }

    private void startNext() {
        clients.values().stream()
                .filter(client -> !client.queued.isEmpty() && free > Math.min(client.running, reserve))
                .min(Comparator.comparingInt(client -> client.running))
                .ifPresent(this::start);
    }

    private void start(Client client) {
        Runnable request = client.queued.iterator().next();
        client.queued.remove(request);
        client.running++;
        free--;
        clients.remove(client.key);
        clients.put(client.key, client);
        try {
            workers.execute(() -> {
                try {
                    request.run();
                } finally {
                    finished(client);
                }
            });
        } catch (RejectedExecutionException stopping) {
            // The kernel has closed. The server closes next, and with it the request's connection.
            clients.clear();
            return;
        }
        startNext();
    }

    private synchronized void finished(Client client) {
        client.running--;
        free++;
        forgetIfIdle(client);
        startNext();
    }

    private void forgetIfIdle(Client client) {
        if (client.running == 0 && client.queued.isEmpty()) {
            clients.remove(client.key);
        }
    }

    private static final class Client {
        final Object key;
        final Set<Runnable> queued = new LinkedHashSet<>();
        int running;

        Client(Object key) {
            this.key = key;
        }
    }
}
