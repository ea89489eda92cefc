package io.hintio.group.internal;

import io.hintio.core.Settings;
import io.hintio.group.internal.transport.Transport;
import io.hintio.internal.tcp.Network;
import io.hintio.testing.Slow;
import io.hintio.testing.TcpGroups;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import reactor.core.publisher.Hooks;

/** The groups' own tests from {@code core}, with sockets between the ranks. */
@Slow
class ContractOverTcpTest {
    private final TcpGroups groups = new TcpGroups();
    private final Network network = new Network();

    @BeforeEach
    void useTcp() {
        Fabric.current = new Fabric() {
            @Override
            List<Member> members(List<String> hosts, Settings settings) {
                return groups.connect(hosts, settings).stream().map(Member::of).toList();
            }

            @Override
            List<Transport> transports(int size) {
                return network.transports(size);
            }
        };
    }

    @AfterEach
    void close() {
        Fabric.current = new Fabric();
        // Some tests leave calls that nobody listens to, and those now fail.
        Hooks.onErrorDropped(unheard -> {});
        try {
            groups.close();
            network.close();
        } finally {
            Hooks.resetOnErrorDropped();
        }
    }

    @Nested
    class Collectives extends CollectivesTest {}

    @Nested
    class Faults extends FaultsTest {}
}
