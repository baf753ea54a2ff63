package dev.wdproxy.distribution.harness;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;

/** Keeps servers on 127.0.0.1, including those that have no setting for it, such as Hive 2's and 3's metastores. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    /** What a JVM needs to run {@link #main}. */
    static final List<String> JVM_OPTIONS =
            List.of("-Djava.net.preferIPv4Stack=true", "--add-opens=java.base/java.net=ALL-UNNAMED");

    private Loopback() {}

    /** Listens on a port, or on a free one for 0. */
    public static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1024, address());
    }

    public static Socket connect(int port) throws IOException {
        return new Socket(address(), port);
    }

    public static int freePort() throws IOException {
        try (ServerSocket probe = listen(0)) {
            return probe.getLocalPort();
        }
    }

    public static String thriftUri(int port) {
        return "thrift://" + HOST + ":" + port;
    }

    /** Runs the main class that the first argument names, in a JVM where "every interface" means loopback. */
    public static void main(String[] args) throws Throwable {
        replaceWildcardAddress();
        try {
            Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object)
                    Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException e) {
            // Threads that the program has started would keep a failed JVM alive.
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static InetAddress address() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    /** The JDK caches the wildcard address in one field, and binds to it whenever a server names no address. */
    private static void replaceWildcardAddress() throws ReflectiveOperationException, IOException {
        Field implementation = InetAddress.class.getDeclaredField("impl");
        implementation.setAccessible(true);
        Object addresses = implementation.get(null);
        Field wildcard = addresses.getClass().getDeclaredField("anyLocalAddress");
        wildcard.setAccessible(true);
        wildcard.set(addresses, address());
        if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
            throw new IllegalStateException("Cannot keep servers on loopback on Java " + Runtime.version());
        }
    }
}
