package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Comparator;

/** Chooses the one address on which a rank listens. */
final class ListenAddress {
    private static final String VARIABLE = GroupSettings.ADDRESS.variable();

    private ListenAddress() {}

    /** May wait for the name service. */
    static InetAddress of(Settings settings) {
        String given = settings.get(GroupSettings.ADDRESS);
        InetAddress address;
        try {
            address = given.isEmpty() ? InetAddress.getLocalHost() : named(given);
        } catch (IOException unknown) {
            String problem = given.isEmpty()
                    ? "this host's name has no address (" + unknown.getMessage() + "); set " + VARIABLE
                    : VARIABLE + "=" + given + " is no address, known host name or network interface with an address";
            throw new HintIOException(ErrorClass.CONFIGURATION, problem, null, unknown);
        }
        if (address.isAnyLocalAddress() || address.isMulticastAddress()) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "a rank listens on one address of its host, and " + address.getHostAddress()
                            + " stands for many; set " + VARIABLE + " to the one that the other ranks can reach");
        }
        return address;
    }

    private static InetAddress named(String name) throws IOException {
        NetworkInterface device = NetworkInterface.getByName(name);
        if (device == null) {
            return InetAddress.getByName(name);
        }
        // An IPv6 link-local address means nothing to another host without that host's own name for the link.
        return device.inetAddresses()
                .filter(address -> !(address instanceof Inet6Address && address.isLinkLocalAddress()))
                .min(Comparator.comparing(address -> address instanceof Inet6Address))
                .orElseThrow(() -> new IOException(name + " has no address"));
    }
}
