package dev.wdproxy.testkit.fake;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.hive.Metastore;
import dev.wdproxy.testkit.fake.hive.Session;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_ugi_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.jspecify.annotations.Nullable;

/** Reads one client's calls, records them, and answers as Hive's Thrift server would, or as a script says. */
final class Connection {
    private final int id;
    private final Build build;
    private final HiveVersion version;
    private final Session session = new Session();
    private final Iface handler;
    private final Encoding encoding;
    private final Scripts scripts;
    private final CallLog log;

    Connection(int id, Build build, Metastore metastore, Encoding encoding, Scripts scripts, CallLog log) {
        this.build = build;
        this.id = id;
        this.version = metastore.version();
        this.handler = metastore.serve(session);
        this.encoding = encoding;
        this.scripts = scripts;
        this.log = log;
    }

    void serve(Socket socket) {
        try {
            socket.setTcpNoDelay(true);
            TProtocol in = encoding.reading(socket);
            boolean open = true;
            while (open) {
                open = serveCall(in, socket.getOutputStream());
            }
        } catch (IOException | TException e) {
            // The client left or sent something that isn't Thrift. Hive hangs up too.
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether the connection stays open. */
    boolean serveCall(TProtocol in, OutputStream out) throws IOException, TException, InterruptedException {
        TMessage call = in.readMessageBegin();
        boolean exists = build.has(call.name);
        RemoteMethod method = RemoteMethod.find(call.name).orElseGet(() -> new OpaqueMethod(call.name));
        TBase<?, ?> arguments;
        try {
            arguments = method.readArguments(in, version);
            in.readMessageEnd();
        } catch (TProtocolException e) {
            // Hive takes the unread rest for the next message, which ends the connection.
            (exists ? error(call, TApplicationException.PROTOCOL_ERROR, e.getMessage()) : unknown(call)).writeTo(out);
            return false;
        }
        Script script = scripts.take(call.name);
        boolean known = exists || (script.names(call.name) && script.scriptedAnswer() != null);
        // Connection 0 is the test's own, so what it sends is no try of wd's.
        log.add(new ReceivedCall(call.name, arguments, session.user(), session.metaConf(), id), known || id == 0);
        script.await();
        if (script.drop() == Script.Drop.BEFORE || isRefusedIdentity(arguments)) {
            return false;
        }
        ByteArrayOutputStream reply = known ? answer(call, method, arguments, script.scriptedAnswer()) : unknown(call);
        if (script.drop() == Script.Drop.AFTER) {
            return false;
        }
        if (!method.isOneWay()) {
            reply.writeTo(out);
        }
        return true;
    }

    private boolean isRefusedIdentity(TBase<?, ?> arguments) {
        return arguments instanceof set_ugi_args identity && (session.user() != null || !identity.isSetGroup_names());
    }

    private ByteArrayOutputStream answer(
            TMessage call, RemoteMethod method, TBase<?, ?> arguments, Script.@Nullable Answer<TBase<?, ?>> scripted)
            throws TException {
        try {
            return encode(call, TMessageType.REPLY, outcome(method, arguments, scripted));
        } catch (TApplicationException e) {
            return encode(call, TMessageType.EXCEPTION, e::write);
        } catch (TException | RuntimeException | AssertionError e) {
            // Hive says no more than this about an undeclared exception. A mistake in a script deserves its cause.
            String cause = e instanceof TBase ? "" : ": " + e;
            return error(call, TApplicationException.INTERNAL_ERROR, "Internal error processing " + call.name + cause);
        }
    }

    private RemoteMethod.Body outcome(
            RemoteMethod method, TBase<?, ?> arguments, Script.@Nullable Answer<TBase<?, ?>> scripted)
            throws TException {
        try {
            return method.success(
                    scripted == null ? build.invoke(method, handler, arguments) : scripted.to(arguments), version);
        } catch (TException e) {
            return method.failure(e, version).orElseThrow(() -> e);
        }
    }

    private ByteArrayOutputStream unknown(TMessage call) throws TException {
        return error(call, TApplicationException.UNKNOWN_METHOD, "Invalid method name: '" + call.name + "'");
    }

    private ByteArrayOutputStream error(TMessage call, int type, @Nullable String message) throws TException {
        return encode(call, TMessageType.EXCEPTION, new TApplicationException(type, message)::write);
    }

    /** Encodes in memory, so that a result which turns out invalid halfway can still become an error. */
    private ByteArrayOutputStream encode(TMessage call, byte type, RemoteMethod.Body body) throws TException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        TProtocol out = encoding.writing(bytes);
        out.writeMessageBegin(new TMessage(call.name, type, call.seqid));
        body.write(out);
        out.writeMessageEnd();
        out.getTransport().flush();
        return bytes;
    }
}
