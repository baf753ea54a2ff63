package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.FrontDoor;
import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Snapshot;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/** A call, kept as the bytes of its argument struct. */
public final class ByteCall implements Call {
    private final Arguments arguments;
    private final Exchange exchange;
    private final Destination destination;

    private ByteCall(Arguments arguments, Exchange exchange, Destination destination) {
        this.arguments = arguments;
        this.exchange = exchange;
        this.destination = destination;
    }

    /** Checks the arguments and makes their names canonical. */
    public static ByteCall of(Operation operation, Bytes arguments, Exchange exchange) throws TException {
        exchange.scratch().memory().setUser(exchange.caller().user().orElse(""));
        return new ByteCall(
                Arguments.checked(operation, arguments, exchange.scratch()), exchange, Destination.UNDECIDED);
    }

    /** A call as a client sent it. A legacy method is replaced by its newer form. */
    public static ByteCall fromClient(Operation sent, Bytes arguments, Exchange exchange) throws TException {
        Operation requestForm = LegacyMethodAdapter.requestFormOf(sent);
        if (requestForm == null) {
            return of(sent, arguments, exchange);
        }
        exchange.noteLegacyOperation(sent);
        return of(
                requestForm,
                LegacyMethodAdapter.toRequestArguments(sent, requestForm, arguments, exchange.scratch()),
                exchange);
    }

    public static ByteCall of(TBase<?, ?> arguments, Exchange exchange) throws TException {
        return of(Structs.operationOf(arguments), Structs.encode(arguments, exchange.scratch()), exchange);
    }

    public Bytes bytes() {
        return arguments.bytes();
    }

    public Exchange exchange() {
        return exchange;
    }

    public Destination destination() {
        return destination;
    }

    /** True if the call has a {@code @catalog#} prefix anywhere, or names a catalog other than the default. */
    public boolean usesCatalogs() {
        return arguments.collected().hasMarkers() || !inDefaultCatalog();
    }

    public boolean inDefaultCatalog() {
        List<Target> targets = targets();
        for (int i = 0; i < targets.size(); i++) {
            if (!targets.get(i).catalog().equals(Target.DEFAULT_CATALOG)) {
                return false;
            }
        }
        return catalog().equals(Target.DEFAULT_CATALOG);
    }

    public ByteCall withoutMarkers() throws TException {
        return with(arguments.withoutMarkers(scratch()));
    }

    public ByteCall asCheck(Destination.Check part) {
        return new ByteCall(arguments, exchange, destination.as(part));
    }

    /** A copy that is really sent. If this call is only being checked, the copy may only read. */
    public ByteCall asSideCall() {
        return isCheck() ? asCheck(Destination.Check.SIDE_CALL) : this;
    }

    @Override
    public boolean isCheck() {
        return destination.isCheck();
    }

    @Override
    public FrontDoor frontDoor() {
        return exchange.frontDoor();
    }

    /** Wraps a result struct as a reply, or throws the exception that the struct holds. */
    public ByteReply replyFrom(Bytes result) throws TException {
        Results.throwIfException(operation(), result, scratch());
        return new ByteReply(
                operation(), result, targets().isEmpty() ? null : targets().get(0), scratch());
    }

    @Override
    public Reply emptyListing() throws TException {
        return replyFrom(Results.emptyListing(operation(), scratch()));
    }

    @Override
    public Operation operation() {
        return arguments.operation();
    }

    @Override
    public long size() {
        return bytes().size();
    }

    @Override
    public List<Target> targets() {
        return arguments.targets();
    }

    @Override
    public Caller caller() {
        return exchange.caller();
    }

    @Override
    public ClientGeneration clientGeneration() {
        return exchange.clientGeneration();
    }

    @Override
    public Map<String, String> metaConf() {
        return exchange.identity().metaConf();
    }

    @Override
    public Optional<Metastore> metastore() {
        return Optional.ofNullable(destination.metastore());
    }

    @Override
    public String catalog() {
        return arguments.collected().catalog();
    }

    @Override
    public boolean namesCatalog() {
        return arguments.collected().namesCatalog();
    }

    @Override
    public boolean writes() {
        return arguments.writesNamed() || arguments.writesUnnamed();
    }

    @Override
    public boolean writesUnnamed() {
        return arguments.writesUnnamed();
    }

    @Override
    public boolean inTransaction() {
        return arguments.collected().inTransaction();
    }

    @Override
    public Set<ExpressionFormat> expressionFormats() {
        return arguments.collected().expressionFormats();
    }

    @Override
    public boolean servesRead() {
        return exchange.servesRead();
    }

    @Override
    public Optional<String> databasePattern() {
        return Optional.ofNullable(arguments.collected().pattern());
    }

    @Override
    public Call withDatabasePattern(String pattern) throws TException {
        return with(arguments.withDatabasePattern(pattern, scratch()));
    }

    @Override
    public TBase<?, ?> arguments() throws TException {
        return decoding(() -> DecodedObjects.decode(bytes(), operation().arguments(), scratch()));
    }

    @Override
    public ByteCall withArguments(TBase<?, ?> other) throws TException {
        return withBytes(Structs.operationOf(other), Structs.encode(other, scratch()));
    }

    @Override
    public Call withArguments(Operation operation, RawStruct other) throws TException {
        return withBytes(operation, ((ByteStruct) other).toBytes());
    }

    @Override
    public Snapshot snapshot() throws TException {
        return new ByteSnapshot(operation().arguments(), bytes(), scratch());
    }

    @Override
    public RawStruct raw() throws TException {
        return ByteStruct.of(bytes(), scratch());
    }

    private ByteCall withBytes(Operation operation, Bytes other) throws TException {
        Arguments checked = Arguments.checked(operation, other, scratch());
        // A guard's side read needs a real answer, even if the guarded call is only being checked.
        boolean isSideRead = !operation.equals(operation()) && operation.kind() == Kind.READ;
        // If a plugin turns the checked call into another write, allowing that write says nothing about the original.
        boolean isOtherWrite = destination.check() == Destination.Check.WHOLE_CALL
                && operation.action() != operation().action();
        return (isSideRead || isOtherWrite ? asSideCall() : this).with(checked);
    }

    @Override
    public <T extends TBase<T, ?>> List<T> find(Class<T> type) throws TException {
        return decoding(() -> StructWalker.find(bytes(), operation().arguments(), type, scratch()));
    }

    @Override
    public <T extends TBase<T, ?>> Call map(Class<T> type, Mapper<T, T> mapper) throws TException {
        return decoding(() -> with(StructWalker.map(bytes(), operation().arguments(), type, mapper, scratch())));
    }

    @Override
    public <T extends TBase<T, F>, F extends TFieldIdEnum> Call mapHaving(
            Class<T> type, Set<F> fields, Mapper<T, T> mapper) throws TException {
        return decoding(
                () -> with(StructWalker.mapHaving(bytes(), operation().arguments(), type, fields, mapper, scratch())));
    }

    @Override
    public <T extends TBase<T, ?>> Call filter(Class<T> type, Filter<T> filter) throws TException {
        return decoding(() -> with(StructWalker.filter(bytes(), operation().arguments(), type, filter, scratch())));
    }

    @Override
    public Call renameDatabases(Mapper<String, String> names) throws TException {
        return with(arguments.renameDatabases(names, scratch()));
    }

    @Override
    public ByteCall to(Metastore metastore) {
        if (destination.metastore() != null) {
            throw new IllegalStateException(
                    "the call is already routed to " + destination.metastore().name());
        }
        return new ByteCall(arguments, exchange, destination.to(metastore));
    }

    @Override
    public Call excusing(Set<String> foreignDatabases) {
        return with(arguments.excusing(foreignDatabases));
    }

    @Override
    public ByteCall authoritative() {
        return new ByteCall(arguments, exchange, destination.asAuthoritative());
    }

    @Override
    public boolean isAuthoritative() {
        return destination.authoritative();
    }

    @Override
    public Call assuming(HiveVersion version) {
        AssumedServer earlier = destination.assumed();
        return earlier != null && earlier.version() == version
                ? this
                : new ByteCall(arguments, exchange, destination.assuming(new AssumedServer(version, null, null)));
    }

    @Override
    public ByteCall assuming(Abilities server) {
        AssumedServer assumed = new AssumedServer(server.version(), server.features(), server.defaultCatalog());
        return new ByteCall(arguments, exchange, destination.assuming(assumed)).with(arguments);
    }

    @Override
    public Call via(Endpoint endpoint) {
        return new ByteCall(arguments, exchange, destination.via(endpoint));
    }

    @Override
    public ByteCall withTimeout(Duration timeout) {
        return new ByteCall(arguments, exchange, destination.until(Watchdog.now() + timeout.toNanos()));
    }

    @Override
    public boolean hasTimeout() {
        return destination.deadline() != Watchdog.NEVER;
    }

    @Override
    public Reply reply(@Nullable Object value) throws TException {
        return replyFrom(Results.success(operation(), value, scratch()));
    }

    @Override
    public Reply replyWith(RawStruct result) throws TException {
        return replyFrom(((ByteStruct) result).toBytes());
    }

    @Override
    public Reply replyWith(Snapshot reply) throws TException {
        return replyFrom(((ByteSnapshot) reply).as(operation().result()));
    }

    @Override
    public Reply notFound(Target missing) throws TException {
        return replyFrom(Results.notFound(operation(), missing, scratch()));
    }

    @Override
    public Reservation reserve(long bytes) throws ProxyException {
        return scratch().memory().reserve(bytes);
    }

    @Override
    public List<Leg> legs() {
        return exchange.legs();
    }

    /**
     * Reports arguments that Hive's classes reject with the error that a metastore gives, whichever plugin decodes
     * first.
     */
    private static <T> T decoding(Decoding<T> step) throws TException {
        try {
            return step.run();
        } catch (Structs.DecodingException e) {
            throw new TApplicationException(TApplicationException.PROTOCOL_ERROR, e.getMessage());
        }
    }

    private ByteCall with(Bytes changed) throws TException {
        return changed == bytes() ? this : with(Arguments.checked(operation(), changed, scratch()));
    }

    private ByteCall with(Arguments changed) {
        AssumedServer assumed = destination.assumed();
        String catalog = assumed == null ? null : assumed.defaultCatalog();
        return new ByteCall(catalog == null ? changed : changed.inCatalog(catalog, scratch()), exchange, destination);
    }

    private Scratch scratch() {
        return exchange.scratch();
    }

    @FunctionalInterface
    private interface Decoding<T> {
        T run() throws TException;
    }
}
