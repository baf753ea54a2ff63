package dev.wdproxy.plugin.tls;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.connect.ClientLayer;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLEngine;

/** TLS on the Thrift port. A client that shows a certificate is the user whom it names. */
record ListenerLayer(Contexts contexts, Keys.Demand demand, ClientName names) implements ClientLayer {
    static final Caller.Proof PROOF = new Caller.Proof("certificate");

    /** It has all that decides who a caller is, and nothing of the stores, whose change ends no connection. */
    String terms() {
        String rule = " (" + names.attribute() + " " + names.pattern() + ")";
        return switch (demand) {
            case OFF -> "TLS";
            case OPTIONAL -> "TLS with an optional client certificate" + rule;
            case REQUIRED -> "TLS with a client certificate" + rule;
        };
    }

    @Override
    public Client accept(Client below) throws IOException {
        SSLEngine engine = contexts.server();
        if (demand == Keys.Demand.REQUIRED) {
            engine.setNeedClientAuth(true);
        } else if (demand == Keys.Demand.OPTIONAL) {
            engine.setWantClientAuth(true);
        }
        TlsStreams streams = new TlsStreams(engine, below.input(), below.output());
        Optional<X509Certificate> shown = streams.shakeHands();
        if (shown.isEmpty()) {
            return new Client(streams.input(), streams.output(), below.caller());
        }
        Caller caller = below.caller().get().provenAs(names.of(shown.get().getSubjectX500Principal()), PROOF);
        return new Client(streams.input(), streams.output(), () -> caller);
    }
}
