package io.hintio.internal.tcp;

import io.hintio.core.internal.text.Logs;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.Channel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** What every socket of a group has in common. */
final class Sockets {
    private Sockets() {}

    static ProtocolFamily familyOf(InetAddress address) {
        return address instanceof Inet6Address ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET;
    }

    static void configure(SocketChannel socket) throws IOException {
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true)
                .setOption(StandardSocketOptions.SO_KEEPALIVE, true)
                .configureBlocking(false);
    }

    static void close(@Nullable Channel socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException failure) {
            Logs.of(Sockets.class).debug("A socket failed to close", failure);
        }
    }
}
