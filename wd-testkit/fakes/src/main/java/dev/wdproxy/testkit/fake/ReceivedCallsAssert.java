package dev.wdproxy.testkit.fake;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.thrift.TBase;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on what reached a fake. Each failure lists the calls that did. It works on a copy, and is for one thread.
 *
 * <pre>{@code
 * assertThatCalls(primary).hasMethods("get_table_req").areAllFrom("alice")
 *         .hasCall(get_table_req_args.class, args -> assertThat(args.getReq().getDbName()).isEqualTo("sales"));
 * }</pre>
 */
public final class ReceivedCallsAssert extends AbstractAssert<ReceivedCallsAssert, List<ReceivedCall>> {
    private static final int LONGEST_LINE = 500;

    private final String receiver;

    private ReceivedCallsAssert(String receiver, List<ReceivedCall> calls) {
        super(calls, ReceivedCallsAssert.class);
        this.receiver = receiver;
    }

    /** About {@link FakeMetastore#receivedCalls()}, as they are now. */
    public static ReceivedCallsAssert assertThatCalls(FakeMetastore fake) {
        return new ReceivedCallsAssert(fake.toString(), fake.receivedCalls());
    }

    public static ReceivedCallsAssert assertThatCalls(List<ReceivedCall> calls) {
        return new ReceivedCallsAssert("the metastore", List.copyOf(calls));
    }

    public ReceivedCallsAssert areNone() {
        return check(actual.isEmpty(), "no calls");
    }

    /** Exactly these methods, in this order. */
    public ReceivedCallsAssert hasMethods(String... methods) {
        List<String> expected = Arrays.stream(methods)
                .map(method -> RemoteMethod.named(method).name())
                .toList();
        return check(actual.stream().map(ReceivedCall::method).toList().equals(expected), "exactly " + expected);
    }

    public ReceivedCallsAssert hasCall(String method) {
        return check(count(method) > 0, "a call of " + method);
    }

    /** Some call has arguments of this generated type that meet the requirements, which are assertions themselves. */
    public <A extends TBase<?, ?>> ReceivedCallsAssert hasCall(Class<A> type, Consumer<A> requirements) {
        StringBuilder expected = new StringBuilder("a call with matching " + type.getSimpleName());
        for (ReceivedCall call : actual) {
            if (type.isInstance(call.arguments())) {
                try {
                    requirements.accept(call.arguments(type));
                    return this;
                } catch (AssertionError mismatch) {
                    expected.append("\n  (one differed: ")
                            .append(String.valueOf(mismatch.getMessage()).strip())
                            .append(")");
                }
            }
        }
        return check(false, expected.toString());
    }

    public ReceivedCallsAssert hasCalls(String method, int times) {
        return check(count(method) == times, times + " call(s) of " + method);
    }

    public ReceivedCallsAssert hasNoCall(String method) {
        return check(count(method) == 0, "no call of " + method);
    }

    /** There is at least one call, and all came after {@code set_ugi} for this user. */
    public ReceivedCallsAssert areAllFrom(String user) {
        return check(
                !actual.isEmpty() && actual.stream().allMatch(call -> user.equals(call.user())),
                "calls, all from " + user);
    }

    /** Rejects unknown names: a misspelt method would be absent every time. */
    private long count(String method) {
        String name = RemoteMethod.named(method).name();
        return actual.stream().filter(call -> call.method().equals(name)).count();
    }

    private ReceivedCallsAssert check(boolean holds, String expected) {
        if (!holds) {
            String arrived = actual.stream()
                    .map(ReceivedCall::toString)
                    .map(line -> line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line)
                    .collect(Collectors.joining("\n  ", ":\n  ", ""));
            throw failure(
                    "Expected %s to receive %s%nbut it received%s",
                    receiver, expected, actual.isEmpty() ? " nothing" : arrived);
        }
        return this;
    }
}
