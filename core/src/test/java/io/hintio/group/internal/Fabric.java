package io.hintio.group.internal;

import io.hintio.core.Settings;
import io.hintio.group.internal.transport.Transport;
import java.util.List;

/** What links the ranks of {@link CollectivesTest} and {@link FaultsTest}. Another module runs them on its transport. */
class Fabric {
    static Fabric current = new Fabric();

    List<Member> members(List<String> hosts, Settings settings) {
        return Members.inProcess(hosts, settings);
    }

    List<Transport> transports(int size) {
        return InProcessTransport.create(size);
    }
}
