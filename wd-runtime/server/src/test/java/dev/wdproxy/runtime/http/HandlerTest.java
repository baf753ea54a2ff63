package dev.wdproxy.runtime.http;

import static dev.wdproxy.runtime.http.RawHttp.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.http.RawHttp.Answer;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Handler;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.http.HttpPort;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What handlers are given, and what their clients get. All tests share one server. */
class HandlerTest {
    private static final String ALICE = "Authorization: Bearer alice-0123456789abcdef";
    private static final String ADMIN = "Authorization: Bearer s3cret";

    private static ServerExtension proxy;
    private static InetSocketAddress main;
    private static InetSocketAddress own;

    record Job(String name, int size) {}

    record Seen(String method, String raw, List<String> segments, Object query, Optional<String> user) {}

    @BeforeAll
    static void start() {
        proxy = new ServerExtension()
                .plugins(Plugins.named("p", HandlerTest::configure))
                .server(
                        "admin-token: s3cret",
                        "api-tokens: [{user: alice, token: alice-0123456789abcdef}]",
                        "server.servlet.context-path: /wd",
                        "http.max-body-size: 100B");
        proxy.primary("a", FakeMetastore.builder());
        main = proxy.httpAddresses().get(0);
        own = proxy.httpAddress("door");
    }

    @AfterAll
    static void stop() {
        proxy.close();
    }

    private static void configure(PluginContext context) {
        Handler show = (request, response) -> response.json(new Seen(
                request.method(),
                request.rawPath(),
                request.segments(),
                request.query(),
                request.caller().user()));
        HttpPort port = context.httpPort();
        port.handle("/open", Access.PUBLIC, show);
        port.handle("/users", show);
        port.handle("/api/admin/moves", Access.ADMIN, show);
        context.httpPort("door", 0).handle("/v1", show);
        HttpPort nested = context.httpPort("nested", 0);
        nested.handle("/v1/oauth/tokens", Access.PUBLIC, show);
        nested.handle("/", show);
        nested.handle("/v1/oauth/tokens/all", Access.ADMIN, show);
        port.handle(
                "/job",
                Access.PUBLIC,
                (request, response) ->
                        response.status(201).header("Location", "/job/1").json(request.json(Job.class)));
        port.handle("/size", Access.PUBLIC, (request, response) -> {
            response.text(request.body().readAllBytes().length + " bytes");
        });
        port.handle("/echo", Access.PUBLIC, (request, response) -> {
            OutputStream out = response.stream("text/plain");
            out.write(request.body(1 << 20).readAllBytes());
        });
        port.handle("/fail", Access.PUBLIC, (request, response) -> {
            response.header("X-Half", "done");
            switch (request.segments().get(0)) {
                case "stated" -> throw new HttpException(422, "says why");
                case "refused" -> throw new CallRefusedException("says why");
                case "missing" -> throw new NoSuchObjectException("says why");
                case "invalid" -> throw new InvalidObjectException("says why");
                case "interrupted" -> throw new InterruptedException("hunter2");
                case "exists" -> throw new AlreadyExistsException("says why");
                case "down", "lost" ->
                    throw new MetastoreUnavailableException(
                            context.metastores().get(0),
                            "says why",
                            null,
                            request.segments().contains("lost"));
                case "meta" -> throw new MetaException("hunter2");
                case "error" -> throw new AssertionError("hunter2");
                case "header" -> response.header("X", "a\r\nSet-Cookie: hunter2");
                case "answered" -> {
                    response.text("fine");
                    throw new IOException("hunter2");
                }
                default -> {
                    try (OutputStream out = response.stream("text/plain")) {
                        out.write("half".getBytes(UTF_8));
                        out.flush();
                        throw new IllegalStateException("midway");
                    }
                }
            }
        });
    }

    private static Answer ask(String methodAndPath, String... headers) throws IOException {
        return RawHttp.ask(main, methodAndPath, headers);
    }

    @Test
    void aHandlerGetsAnyMethodWithThePathRawAndDecoded() throws Exception {
        assertThat(ask("PATCH /wd/users/a%1Fb/c%2Fd/e+f;g/%252E/%C3%B6/?x=1+2&x=%26&y", ALICE)
                        .body())
                .isEqualTo("{\"method\":\"PATCH\",\"raw\":\"/wd/users/a%1Fb/c%2Fd/e+f;g/%252E/%C3%B6/\","
                        + "\"segments\":[\"a\\u001Fb\",\"c/d\",\"e+f;g\",\"%2E\",\"ö\"],"
                        + "\"query\":{\"x\":[\"1 2\",\"&\"],\"y\":[\"\"]},\"user\":\"alice\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /users                  | 401
            /%75sers                | 401
            /wd/users               | 401
            http://wd.test/users    | 401
            /open/../users          | 400
            /open/%2e%2E/users      | 400
            /./users                | 400
            //users                 | 400
            /open//x                | 400
            /../users               | 400
            /open/%zz               | 400
            /open/%C0%AF            | 400
            /open/%u002e            | 400
            /open?x=%2              | 400
            /open%2F..%2Fusers      | 404
            /api%2Fadmin/moves      | 404
            /users;x                | 404
            /users2                 | 404
            /USERS                  | 404
            """)
    void noSpellingOfAPathGetsPastItsAccessRule(String path, int status) throws Exception {
        Answer answer = ask("GET " + path);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.body()).startsWith("{\"timestamp\":");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /                          | `[],"query":{},"user":"alice"`
            /v1/oauth                  | `["v1","oauth"],"query":{},"user":"alice"`
            /v1/oauth/tokens2          | `["v1","oauth","tokens2"],"query":{},"user":"alice"`
            /v1/oauth%2Ftokens         | `["v1","oauth/tokens"],"query":{},"user":"alice"`
            /v1/oauth/tokens/          | `[],"query":{},"user":null`
            /v1/oauth/tokens/..%2Fx    | `["../x"],"query":{},"user":null`
            /v1/oauth/tokens/../x      | "status":400
            /v1/oauth/tokens/%61ll/x   | "status":401
            """)
    void theLongestOfAPluginsPrefixesDecidesTheHandlerAndTheAccess(String path, String expected) throws Exception {
        assertThat(RawHttp.ask(proxy.httpAddress("nested"), "GET " + path, ALICE)
                        .body())
                .contains(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /actuator/health HTTP/1.0",
                "GET /wd/actuator/health/liveness/?&a&=&b=c=d HTTP/1.0\r\nConnection: keep-alive",
                "GET /actuator/health HTTP/1.1\r\nHost: wd_proxy_1:18000",
                "GET /actuator/health HTTP/1.1\r\nHost: [::1]:18000",
                "GET /actuator/health HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: h2c"
            })
    void probesAreAnsweredAsLoadBalancersSendThem(String request) throws Exception {
        try (RawHttp http = new RawHttp(main)) {
            assertThat(http.send(request + "\r\n\r\n").answer().body()).isEqualTo("{\"status\":\"UP\"}");
        }
    }

    @Test
    void theAdminApiDecodesAMetastoresNameOnce() throws Exception {
        assertThat(ask("GET /api/admin/federations/%61/").body()).contains("\"name\":\"a\"");
        assertThat(ask("DELETE /api/admin/federations/e%20u+%2F%2541;%C3%B6", ADMIN)
                        .body())
                .contains("no metastore is named 'e u+/%41;ö'");
    }

    @Test
    void trailersCountAsHeaders() throws Exception {
        String request = head("POST /size", "Transfer-Encoding: chunked") + "1\r\nx\r\n0\r\n";
        try (RawHttp http = new RawHttp(main)) {
            for (int trailers : List.of(98, 98, 99)) {
                assertThat(http.send(request + "a: b\r\n".repeat(trailers) + "\r\n")
                                .answer()
                                .status())
                        .isEqualTo(trailers == 98 ? 200 : 400);
            }
        }
    }

    @Test
    void aClientCannotWriteToTheLogThroughItsHostHeader() throws Exception {
        assertThat(ask("GET /open", "Host: graffiti").status()).isEqualTo(400);
        try (RawHttp http = new RawHttp(main)) {
            assertThat(http.send("GET /open HTTP/1.1\r\nHost: graffiti:a:[\r\n\r\n")
                            .answer()
                            .status())
                    .isEqualTo(400);
        }
        assertThat(proxy.log()).noneMatch(line -> line.contains("graffiti"));
    }

    @Test
    void eachAccessTakesOnlyItsOwnCredentials() throws Exception {
        assertThat(ask("GET /users").head()).contains("401", "WWW-Authenticate: Bearer", "WWW-Authenticate: Basic");
        assertThat(ask("GET /users", ADMIN).status()).isEqualTo(401);
        assertThat(ask("POST /api/admin/moves", ALICE).status()).isEqualTo(401);
        assertThat(ask("POST /api/admin/moves", ADMIN).body()).endsWith("\"user\":null}");
        assertThat(ask("GET /open", ALICE).body()).endsWith("\"user\":null}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST   | User-Agent: curl            | Accept: */*           | 200
            POST   | Sec-Fetch-Site: same-origin | Origin: https://front | 200
            POST   | Origin: http://wd.test      | Accept: */*           | 200
            POST   | Origin: http://other.test   | X-Requested-By: livy  | 200
            GET    | Sec-Fetch-Site: cross-site  | Accept: */*           | 200
            POST   | Sec-Fetch-Site: cross-site  | Accept: */*           | 403
            DELETE | Sec-Fetch-Site: same-site   | Accept: */*           | 403
            POST   | Origin: http://wd.test:81   | Accept: */*           | 403
            POST   | Origin: null                | Accept: */*           | 403
            """)
    void aBrowserCannotSendAnotherSitesWrite(String method, String header, String other, int status) throws Exception {
        assertThat(ask(method + " /users", ALICE, header, other).status()).isEqualTo(status);
    }

    @Test
    void aPluginsPortServesOnlyItsHandlers() throws Exception {
        assertThat(own.getAddress().isLoopbackAddress()).isTrue();
        assertThat(RawHttp.ask(own, "POST /v1/x", ALICE).body()).contains("[\"x\"]", "alice");
        for (String path : List.of("/api/admin/federations", "/actuator/health", "/open", "/wd/v1")) {
            assertThat(RawHttp.ask(own, "GET " + path, ADMIN).status()).as(path).isEqualTo(404);
        }
        assertThat(ask("GET /v1", ALICE).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"name": "a\\"ö", "size": 2} | 201 | {"name":"a\\"ö","size":2}
            {"nmae": "a"}                | 400 | unknown field 'nmae'
            {"size": "hunter2"}          | 400 | invalid value at 'size'
            {"size": 1.5}                | 400 | invalid value at 'size'
            {"size": 1} {}               | 400 | not the expected JSON
            name=a                       | 400 | not JSON
            null                         | 400 | is null
            """)
    void jsonIsReadIntoARecord(String body, int status, String expected) throws Exception {
        try (RawHttp http = new RawHttp(main)) {
            Answer answer = http.send(head("POST /job", "Content-Length: " + body.getBytes(UTF_8).length) + body)
                    .answer();

            assertThat(answer.status()).isEqualTo(status);
            assertThat(answer.body()).contains(expected).doesNotContain("hunter2", "Job");
        }
    }

    @Test
    void aBodyPastTheLimitIsRefusedUnlessTheHandlerRaisesIt() throws Exception {
        String chunked = head("POST /size", "Transfer-Encoding: chunked");
        try (RawHttp http = new RawHttp(main)) {
            assertThat(http.send(chunked + "64\r\n" + "x".repeat(100) + "\r\n0\r\n\r\n")
                            .answer()
                            .body())
                    .isEqualTo("100 bytes");
            assertThat(http.send(chunked + "65\r\n" + "x".repeat(101) + "\r\n0\r\n\r\n")
                            .answer()
                            .status())
                    .isEqualTo(413);
            assertThat(http.send(head("POST /size", "Content-Length: 1000000000"))
                            .answer()
                            .head())
                    .contains("413", "Connection: close");
        }
        String large = "0123456789".repeat(100_000);
        assertThat(proxy.http("/echo", request -> request.expectContinue(true).POST(BodyPublishers.ofString(large))))
                .returns(large, HttpResponse::body);
    }

    @Test
    void aBodyThatIsCutShortIsNotTakenForAWholeOne() throws Exception {
        try (RawHttp http = new RawHttp(main)) {
            http.send(head("POST /size", "Content-Length: 50") + "abc").socket.shutdownOutput();

            assertThat(http.answer().status()).isEqualTo(400);
        }
    }

    @Test
    void aClientThatIsChallengedWhileSendingCanRetryOnTheSameConnection() throws Exception {
        try (RawHttp http = new RawHttp(main)) {
            assertThat(http.send(head("POST /users", "Content-Length: 500000"))
                            .answer()
                            .status())
                    .isEqualTo(401);
            assertThat(http.send("x".repeat(500_000) + head("GET /users", ALICE))
                            .answer()
                            .status())
                    .isEqualTo(200);
        }
    }

    @ParameterizedTest
    @CsvSource({"stated, 422", "refused, 403", "missing, 404", "exists, 409", "invalid, 400", "down, 503", "lost, 502"})
    void expectedFailuresGetTheirStatusAndMessage(String kind, int status) throws Exception {
        Answer answer = ask("GET /fail/" + kind);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.body()).contains("says why");
    }

    @ParameterizedTest
    @ValueSource(strings = {"meta", "error", "interrupted", "header", "answered"})
    void anyOtherFailureGives500AndIsLoggedWithThePluginsName(String kind) throws Exception {
        Answer answer = ask("GET /fail/" + kind);

        assertThat(answer.status()).isEqualTo(500);
        assertThat(answer.head() + answer.body()).doesNotContain("hunter2", "X-Half", "fine");
        assertThat(proxy.log())
                .contains("ERROR Could not answer a request for '/fail/" + kind + "': plugin 'p' failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1\r\nHost: a", "HTTP/1.1\r\nHost: a\r\nConnection: close", "HTTP/1.0"})
    void aFailureAfterTheResponseHasBegunResetsTheConnection(String version) throws Exception {
        try (RawHttp http = new RawHttp(main).send("GET /fail/midway " + version + "\r\n\r\n")) {
            assertThatThrownBy(http.socket.getInputStream()::readAllBytes).hasMessageContaining("reset");
        }
        Threads.await(() -> proxy.log().contains("ERROR Aborted the answer for '/fail/midway': plugin 'p' failed"));
    }

    @Test
    void headGetsTheLengthAndNoBody() throws Exception {
        try (RawHttp http = new RawHttp(main).send(head("HEAD /size", "Connection: close"))) {
            assertThat(new String(http.socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("Content-Length: 7", "X-Content-Type-Options: nosniff")
                    .endsWith("\r\n\r\n");
        }
    }

    @Test
    void requestsThatJettyRejectsGetJsonAndNoBanner() throws Exception {
        String[] many = IntStream.range(0, 100).mapToObj(i -> "X-" + i + ": 1").toArray(String[]::new);
        List<Answer> answers = List.of(
                ask("GET /open", "X: " + "a".repeat(60_000)),
                ask("GET /open", "X: " + "a".repeat(66_000)),
                ask("GET /open", many),
                ask("GET /open", "Content-Length: x"),
                ask("GET /open" + "/a".repeat(300)),
                ask("GET /open?" + "a".repeat(8186)),
                ask("GET /open?" + "a".repeat(8187)));

        assertThat(answers).extracting(Answer::status).containsExactly(200, 431, 431, 400, 414, 200, 414);
        assertThat(answers)
                .allSatisfy(answer -> assertThat(answer.head() + answer.body())
                        .contains("Content-Type: application/json")
                        .doesNotContainIgnoringCase("jetty")
                        .doesNotContain("Server:", "<html", "Exception"));
        assertThat(proxy.log()).noneMatch(line -> line.matches("(?is).*(jetty|connector|writeError|threads).*"));
    }
}
