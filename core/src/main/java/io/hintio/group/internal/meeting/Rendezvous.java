package io.hintio.group.internal.meeting;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Scalars;
import io.hintio.core.internal.text.SmallFile;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Passes one card from each rank to all through a shared directory. Each process writes its card, and then renames its
 * heartbeat and lists the directory until the meeting ends. Rank 0 collects the cards of those who have arrived into
 * one file, the roster, and the others take the roster that holds their own card.
 *
 * <p>This works despite an NFS client's caches. The client's own rename makes it fetch the next listing from the
 * server. And a name is looked up only after a listing has shown it, so the client never caches it as missing.
 */
public final class Rendezvous {
    /** Rank 0 waits this long after the last arrival, to notice a surplus process that was started with the rest. */
    private static final Duration SETTLING = Duration.ofMillis(500);

    /** A process that has found a conflict stays this long, so that the others find it too. */
    private static final Duration LINGERING = Duration.ofSeconds(2);

    /** Files of another job may belong to a meeting that is going on, unless they are this old. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** A directory that is being cleared fails a write once or twice. One that cannot be used fails it every time. */
    private static final int WRITE_ATTEMPTS = 5;

    private static final long SHORTEST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 200;

    private final String directory;
    private final RendezvousFiles files;
    private final Visitor self;
    private final Duration timeout;
    private final Attendance attendance;
    private final Map<Visitor, String> collected = new HashMap<>();
    private final Set<Entry> otherRosters = new HashSet<>();
    private List<Entry> listing = List.of();
    private long beat;
    private long lastArrival;
    private long slowestLookMillis;

    /** {@code timeout} is how long to wait for the next rank. */
    public Rendezvous(String directory, Visitor self, Duration timeout) {
        this.directory = directory;
        this.self = self;
        this.timeout = timeout;
        this.attendance = new Attendance(self);
        try {
            this.files = new RendezvousFiles(Path.of(directory));
        } catch (InvalidPathException invalid) {
            throw failure(ErrorClass.CONFIGURATION, invalid.getReason());
        }
    }

    /** Blocks until the cards of all ranks are known. */
    public List<String> allGather(String card) {
        try {
            enter(card);
            lastArrival = System.nanoTime();
            while (true) {
                look(card);
                Optional<List<String>> cards = self.rank() == 0 ? Optional.empty() : findRoster(card);
                if (cards.isEmpty()) {
                    requireNoConflict(card);
                    cards = self.rank() == 0 ? writeRoster() : cards;
                }
                if (cards.isPresent()) {
                    return cards.get();
                }
                requirePatience();
                pause();
            }
        } catch (InterruptedException | ClosedByInterruptException interrupted) {
            Thread.currentThread().interrupt();
            throw failure(ErrorClass.GROUP_BROKEN, "rank " + self.rank() + " was interrupted");
        } catch (IOException cause) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "HINTIO_RENDEZVOUS=" + directory + " cannot be used: " + SmallFile.reason(cause),
                    null,
                    cause);
        } finally {
            withdraw();
        }
    }

    /**
     * Removes the roster and the files that dead processes have left. Call it only if the group has started. After a
     * failure the roster must stay: a slow rank then still finds it, fails to connect to the others, and so learns that
     * the job is over.
     */
    public void tidyUp() {
        if (self.rank() != 0) {
            return;
        }
        files.discard(new Entry(self, Entry.ROSTER));
        Instant longAgo = Instant.now().minus(ABANDONED);
        for (Entry entry : listing) {
            if (entry.owner().job().equals(self.job()) || files.wasWrittenBefore(entry, longAgo)) {
                files.discard(entry);
            }
        }
    }

    private void enter(String card) throws IOException {
        writeDespiteClearing(
                () -> {
                    files.create(new Entry(self, Entry.CARD), List.of(card));
                    files.create(Entry.heartbeat(self, ++beat), List.of());
                    listing = files.list();
                },
                this::withdraw);
    }

    /** Starts the calls again if they fail, because a job's script may clear the directory between any two of them. */
    private void writeDespiteClearing(FileCalls calls, Runnable undo) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                calls.run();
                return;
            } catch (IOException failure) {
                undo.run();
                if (attempt == WRITE_ATTEMPTS) {
                    throw failure;
                }
                Logs.of(Rendezvous.class).debug("A write in {} is tried again", directory, failure);
            }
        }
    }

    private void withdraw() {
        files.discard(Entry.heartbeat(self, beat));
        files.discard(new Entry(self, Entry.CARD));
    }

    /** Renames this process's heartbeat, lists the directory, and notes which other heartbeats have changed. */
    private void look(String card) throws IOException {
        long began = System.nanoTime();
        if (!beatAndList()) {
            // A job's script may clear the directory, or make it anew, while its first ranks already wait.
            withdraw();
            enter(card);
        }
        slowestLookMillis = Math.max(slowestLookMillis, since(began).toMillis());
        if (attendance.note(listing)) {
            lastArrival = System.nanoTime();
        }
    }

    /** Renames the heartbeat and lists the directory. Returns whether this process's files are still there. */
    private boolean beatAndList() {
        try {
            files.rename(Entry.heartbeat(self, beat), Entry.heartbeat(self, beat + 1));
            beat++;
            listing = files.list();
            return listing.contains(new Entry(self, Entry.CARD));
        } catch (IOException failure) {
            Logs.of(Rendezvous.class).debug("The files in {} are written again", directory, failure);
            // A rename that reports a failure may have been done all the same.
            files.discard(Entry.heartbeat(self, beat + 1));
            return false;
        }
    }

    private Optional<List<String>> findRoster(String card) {
        for (Entry entry : listing) {
            if (entry.isRoster() && entry.owner().job().equals(self.job()) && !otherRosters.contains(entry)) {
                Optional<List<String>> cards = files.read(entry, self.size());
                if (cards.isPresent() && cards.get().contains(card)) {
                    return cards;
                }
                cards.ifPresent(others -> otherRosters.add(entry));
            }
        }
        return Optional.empty();
    }

    private Optional<List<String>> writeRoster() throws IOException {
        List<String> cards = new ArrayList<>();
        Set<Entry> listed = new HashSet<>(listing);
        for (Visitor visitor : attendance.arrived().values()) {
            Entry entry = new Entry(visitor, Entry.CARD);
            if (!collected.containsKey(visitor) && listed.contains(entry)) {
                files.read(entry, 1).ifPresent(lines -> collected.put(visitor, lines.get(0)));
            }
            Optional.ofNullable(collected.get(visitor)).ifPresent(cards::add);
        }
        if (cards.size() < self.size() || since(lastArrival).compareTo(settling()) < 0) {
            return Optional.empty();
        }
        Entry draft = new Entry(self, Entry.DRAFT);
        writeDespiteClearing(
                () -> {
                    files.create(draft, cards);
                    files.rename(draft, new Entry(self, Entry.ROSTER));
                },
                () -> files.discard(draft));
        return Optional.of(cards);
    }

    private void requireNoConflict(String card) throws IOException, InterruptedException {
        Optional<String> conflict = attendance.conflict();
        if (conflict.isEmpty()) {
            return;
        }
        long found = System.nanoTime();
        while (since(found).compareTo(LINGERING.plus(severalLooks())) < 0) {
            pause();
            look(card);
        }
        throw failure(
                ErrorClass.CONFIGURATION,
                conflict.get() + "; if they belong to two jobs, give each job a HINTIO_JOB of its own");
    }

    private void requirePatience() {
        if (since(lastArrival).compareTo(timeout.plus(settling()).plus(severalLooks())) < 0) {
            return;
        }
        String waited = " for " + Scalars.formatDuration(timeout) + " (HINTIO_GROUP_TIMEOUT)";
        Set<Integer> arrived = attendance.arrived().keySet();
        MissingRanks missing = MissingRanks.of(self.size(), arrived);
        if (missing.isEmpty()) {
            String stuck = self.rank() == 0
                    ? "the files of some ranks could not be read"
                    : "rank 0 arrived, but has not answered";
            throw failure(ErrorClass.GROUP_BROKEN, stuck + waited);
        }
        String verb = missing.ranks().size() == 1 ? " has" : " have";
        String alone = arrived.size() > 1
                ? ""
                : "; if the job has met without this process, two processes have rank " + self.rank();
        String guess = attendance
                .strangerWith(missing.ranks())
                .map(other -> "; " + other.describe() + " came as rank " + other.rank()
                        + " of another job: if it belongs to this one, give all ranks the same HINTIO_JOB")
                .orElse("");
        throw failure(
                ErrorClass.GROUP_BROKEN,
                missing + " of " + self.size() + verb + " not arrived" + waited + alone + guess);
    }

    /** How long rank 0 waits after the last arrival. A second job gets the time to show itself. */
    private Duration settling() {
        return attendance.suspectsSecondJob(listing) ? LINGERING.plus(severalLooks()) : SETTLING;
    }

    /**
     * Sleeps between two listings, for longer the longer nobody has arrived. It sleeps at least a millisecond for each
     * rank, so that the server sees at most 1000 listings a second from the whole job.
     */
    private void pause() throws InterruptedException {
        long growing = SHORTEST_PAUSE_MILLIS + since(lastArrival).toMillis() / 10;
        Thread.sleep(Math.max(self.size(), Math.min(growing, LONGEST_PAUSE_MILLIS)));
    }

    /**
     * A time that is long enough for another process to see a heartbeat change. It allows for the slowest listing so
     * far, since CephFS can hold one up for five seconds.
     */
    private Duration severalLooks() {
        return Duration.ofMillis(2 * slowestLookMillis + 3 * Math.max(self.size(), LONGEST_PAUSE_MILLIS));
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    private HintIOException failure(ErrorClass errorClass, String reason) {
        return new HintIOException(errorClass, "rendezvous in " + directory + ": " + reason);
    }

    private interface FileCalls {
        void run() throws IOException;
    }
}
