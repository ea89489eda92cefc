package io.hintio.groups.cluster;

import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Hosts on one switch. Each has namespaces of its own for its network, its host name and its mounts, and no route to
 * anything else. A process that reads this JVM's pipe holds each namespace, so none outlives the JVM.
 */
final class Hosts implements AutoCloseable {
    static final String INTERFACE = "eth0";

    private final List<Child.Running> holders = new ArrayList<>();
    private final Child.Running switchHolder;

    Hosts(int count, Path scratch) throws IOException {
        Stream.of("ip", "nsenter").forEach(Machine::requireProgram);
        Machine.requireMounting();
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        for (int host = 0; host < count; host++) {
            names.append(address(host)).append(' ').append(name(host)).append('\n');
        }
        Path hostsFile = Files.writeString(scratch.resolve("hosts"), names);
        switchHolder = hold("ip link add switch type bridge && ip link set switch up");
        for (int host = 0; host < count; host++) {
            // MPI looks for the network's devices in /sys, which shows those of the namespace that mounted it.
            holders.add(hold("""
                    hostname %1$s && mount --bind '%2$s' /etc/hosts && mount -t sysfs sys /sys &&
                    ip link add %3$s type veth peer name %1$s netns %4$d && ip address add %5$s/24 dev %3$s &&
                    ip link set lo up && ip link set %3$s up""".formatted(name(host), hostsFile, INTERFACE, switchHolder.pid(), address(host))));
            onSwitch("ip", "link", "set", name(host), "master", "switch", "up");
        }
    }

    static String name(int host) {
        return "node" + host;
    }

    static int number(String name) {
        return Integer.parseInt(name.substring("node".length()));
    }

    static String address(int host) {
        return "10.77.0." + (host + 1);
    }

    /** The words that run a program on a host. */
    List<String> on(int host, String... program) {
        return enter(holders.get(host), program);
    }

    /** Takes the host's port off the switch. Its own link stays up, so packets vanish and nobody is told. */
    void cut(int host) {
        onSwitch("ip", "link", "set", name(host), "nomaster");
    }

    @Override
    public void close() {
        holders.forEach(Child.Running::close);
        switchHolder.close();
    }

    private void onSwitch(String... program) {
        Child.of(enter(switchHolder, program)).run().succeeded();
    }

    private static List<String> enter(Child.Running holder, String... program) {
        return Stream.concat(
                        Stream.of("nsenter", "--target", Long.toString(holder.pid()), "--net", "--uts", "--mount"),
                        Stream.of(program))
                .toList();
    }

    private static Child.Running hold(String setUp) {
        return Child.of("unshare", "--net", "--uts", "--mount", "sh", "-c", setUp + " && echo ready && exec cat")
                .start()
                .awaitOutput("ready");
    }
}
