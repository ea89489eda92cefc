package io.hintio.group.internal.meeting;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;

/**
 * A process that has come to a rendezvous directory, as its files' names describe it.
 *
 * @param job a hash of the job's name
 * @param token random, so that no name in the directory is ever used twice
 * @param process the process id and the host, for messages
 */
public record Visitor(String job, int rank, int size, String token, String process) {
    static final int MAX_PROCESS_LENGTH = 100;

    /** This process. */
    public static Visitor create(String jobName, int rank, int size, String host) {
        String process = ProcessHandle.current().pid() + "@" + host.replaceAll("[^\\w.-]", "_");
        return new Visitor(
                hash(jobName),
                rank,
                size,
                hex(UUID.randomUUID()),
                process.substring(0, Math.min(process.length(), MAX_PROCESS_LENGTH)));
    }

    boolean hasJobName() {
        return !job.equals(hash(""));
    }

    String describe() {
        return "process " + process.replace("@", " on ");
    }

    private static String hash(String jobName) {
        return hex(UUID.nameUUIDFromBytes(jobName.getBytes(UTF_8)));
    }

    private static String hex(UUID id) {
        return HexFormat.of().toHexDigits(id.getLeastSignificantBits());
    }
}
