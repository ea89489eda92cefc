package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.Settings;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here listens. The default is tested on hosts that have a network of their own. */
class ListenAddressTest {
    @Test
    void anAddressAHostNameAndAnInterfaceAreTaken() throws SocketException {
        String device = NetworkInterface.getByInetAddress(of("127.0.0.1")).getName();

        assertThat(of(" 127.0.0.2 ").getHostAddress()).isEqualTo("127.0.0.2");
        assertThat(of("::1").getAddress()).hasSize(16).endsWith(1);
        assertThat(of("localhost").isLoopbackAddress()).isTrue();
        assertThat(of(device).getHostAddress()).isEqualTo("127.0.0.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "0", "::ffff:0.0.0.0", "224.0.0.1"})
    void anAddressThatStandsForManyIsRefused(String address) {
        assertThatThrownBy(() -> of(address)).hasMessageContainingAll("one address", "HINTIO_GROUP_ADDRESS");
    }

    @Test
    void whatIsNoAddressIsNamed() {
        assertThatThrownBy(() -> of("[::x]")).hasMessageStartingWith("HINTIO_GROUP_ADDRESS=[::x] is no address");
    }

    private static InetAddress of(String text) {
        return ListenAddress.of(Settings.of(Map.of("HINTIO_GROUP_ADDRESS", text)));
    }
}
