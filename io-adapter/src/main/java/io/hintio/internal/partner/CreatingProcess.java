package io.hintio.internal.partner;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The process that made a work file, as the file's name records it.
 *
 * @param seenAt a time at which the process was running, in seconds since the epoch. A process with the same id that
 *     started later is a different one
 */
record CreatingProcess(long pid, long seenAt) {
    @SuppressWarnings("TimeInStaticInitializer") // any second of this process's life will do
    static final CreatingProcess SELF =
            new CreatingProcess(ProcessHandle.current().pid(), Instant.now().getEpochSecond());

    private static final Pattern NAME = Pattern.compile("[^/]*\\.pid([0-9]{1,10})\\.([0-9]{1,12})\\.[0-9]+");

    /** Allows for imprecise start times: they are computed from the boot time, which is given in whole seconds. */
    private static final long SLACK_SECONDS = 2;

    static Optional<CreatingProcess> of(String fileName) {
        Matcher name = NAME.matcher(fileName);
        return name.matches()
                ? Optional.of(new CreatingProcess(Long.parseLong(name.group(1)), Long.parseLong(name.group(2))))
                : Optional.empty();
    }

    /** What follows the prefix in a work file's name, up to its random number. */
    String infix() {
        return ".pid" + pid + "." + seenAt + ".";
    }

    boolean isAlive() {
        return equals(SELF)
                || ProcessHandle.of(pid)
                        .map(process -> process.info().startInstant().orElse(Instant.MIN))
                        .filter(start -> start.getEpochSecond() <= seenAt + SLACK_SECONDS)
                        .isPresent();
    }
}
