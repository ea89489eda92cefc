package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import io.hintio.group.internal.meeting.Card;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The variables that groups read. */
public final class GroupSettings {
    public static final Setting<Duration> TIMEOUT = Setting.duration(
            "GROUP_TIMEOUT",
            Duration.ofMinutes(5),
            "How long a collective call waits for a rank that makes no progress before the group is broken.");

    public static final Setting<String> MPI_LIBRARY = Setting.text(
            "MPI_LIBRARY", "The MPI library's path or file name. By default, the one that matches the launcher.");

    public static final Setting<String> HOSTNAME = Setting.text(
            "HOSTNAME", "This host's name, for choosing aggregators and devices. By default, the kernel's.");

    public static final Setting<String> RENDEZVOUS = Setting.text(
            "RENDEZVOUS", "A shared directory in which the processes of a job meet, to form a group without MPI.");

    public static final Setting<Integer> RANK = Setting.integer(
            "RANK",
            -1,
            -1,
            Card.MAX_RANKS - 1,
            "This process's rank in a rendezvous, from 0. With -1 the launcher gives it.");

    public static final Setting<Integer> RANKS = Setting.integer(
            "RANKS", 0, 0, Card.MAX_RANKS, "The number of processes in the job. With 0 the launcher gives it.");

    public static final Setting<String> JOB = Setting.text(
            "JOB",
            "The job's name in a rendezvous: only processes with the same name meet. By default, the scheduler's identifier.");

    public static final Setting<String> ADDRESS = Setting.text(
            "GROUP_ADDRESS",
            "The address, host name or network interface on which a rank listens. By default, the address of this host's name.");

    static final String NO_SHARED_MEMORY = "none";

    public static final Setting<String> SHARED_MEMORY = Setting.text(
            "SHARED_MEMORY",
            "A directory on a tmpfs, in which the ranks of one host make the memory that they share. By default, /dev/shm. With none they use messages.");

    public static final List<Setting<?>> ALL =
            List.of(TIMEOUT, MPI_LIBRARY, HOSTNAME, RENDEZVOUS, RANK, RANKS, JOB, ADDRESS, SHARED_MEMORY);

    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(10);
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private GroupSettings() {}

    /** This host's name. On Linux that costs no look-up in DNS. */
    public static String hostName(Settings settings) {
        String given = settings.get(HOSTNAME);
        if (!given.isEmpty()) {
            return given;
        }
        try {
            return Files.exists(KERNEL_HOST_NAME)
                    ? Files.readString(KERNEL_HOST_NAME).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION, "this host's name is unknown; set " + HOSTNAME.variable(), null, e);
        }
    }

    static Duration timeout(Settings settings) {
        Duration timeout = settings.get(TIMEOUT);
        if (timeout.compareTo(SHORTEST_TIMEOUT) < 0) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    TIMEOUT.variable() + "=" + settings.describe(TIMEOUT).value()
                            + " is not valid: expected 10ms or more");
        }
        return timeout;
    }
}
