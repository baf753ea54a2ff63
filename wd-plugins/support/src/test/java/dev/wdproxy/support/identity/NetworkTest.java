package dev.wdproxy.support.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
    @ParameterizedTest
    @CsvSource({
        "10.1.0.0/16, 10.1.255.255, true",
        "10.1.0.0/16, 10.2.0.0, false",
        "10.0.0.128/25, 10.0.0.200, true",
        "10.0.0.128/25, 10.0.0.127, false",
        "10.0.0.1, 10.0.0.1, true",
        "10.0.0.1, 10.0.0.2, false",
        "0.0.0.0/0, 203.0.113.9, true",
        "0.0.0.0/0, ::1, false",
        "::/0, 10.0.0.1, false",
        "fc00::/7, fd12::1, true",
        "fc00::/7, fe00::1, false",
        "::1, ::1, true",
        "10.0.0.0/8, ::ffff:10.0.0.1, true"
    })
    void holdsTheAddressesThatShareItsFirstBits(String network, String address, boolean expected) throws Exception {
        assertThat(Network.parse(network).contains(InetAddress.getAllByName(address)[0].getAddress()))
                .isEqualTo(expected);
    }

    @Test
    void hostBitsCanBeIgnoredAsHadoopDoes() {
        Network network = Network.parseIgnoringHostBits("10.0.0.129/25");

        assertThat(network.contains(new byte[] {10, 0, 0, (byte) 200})).isTrue();
        assertThat(network.contains(new byte[] {10, 0, 0, 1})).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost",
                "10.1",
                "010.0.0.1",
                "256.0.0.0",
                "10.0.0.0/33",
                "10.0.0.1/8",
                "10.0.0.0/",
                "::/129",
                "a:b",
                "::1%lo",
                "::ffff:10.0.0.0/8"
            })
    void takesNothingElse(String text) {
        assertThatThrownBy(() -> Network.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(text);
    }
}
