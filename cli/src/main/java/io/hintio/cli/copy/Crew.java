package io.hintio.cli.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.core.FileInfo;
import io.hintio.group.Group;
import io.hintio.spi.PathNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The ranks of a job that copy one tree to one place, and so share its files. Ranks whose names lead to other
 * directories, such as each node's own {@code /tmp}, form other crews. All ranks of the job make the same calls here.
 */
public final class Crew {
    /** The file systems that may be a host's own. Equal inode numbers on two hosts mean nothing there. */
    private static final Set<String> UNSHARED = Set.of("ufs", "xfs", "local");

    private static final Duration ROLL_CALL = Duration.ofMillis(500);
    private static final String DONE = "done";

    /** Null for a process on its own, which then loads nothing of Reactor. */
    private final @Nullable Group job;

    private final Halt halt;
    private final List<Integer> ranks;
    private final int ownPlace;

    /** A checksum of the entries that this rank has listed and of whom it has left each to, in any order. */
    private final AtomicLong shares = new AtomicLong();

    private Crew(@Nullable Group job, Halt halt, List<Integer> ranks) {
        this.job = job;
        this.halt = halt;
        this.ranks = ranks;
        this.ownPlace = job == null ? 0 : ranks.indexOf(job.rank());
    }

    /** Both directories must exist, and no rank may change them before this has ended. */
    static Crew form(@Nullable Group job, Halt halt, Name source, Name target) {
        if (job == null) {
            return new Crew(job, halt, List.of(0));
        }
        halt.await(job.barrier().toFuture());
        String own = describe(source) + " to " + describe(target);
        List<String> all = halt.await(job.allGather(own).toFuture());
        return new Crew(
                job,
                halt,
                IntStream.range(0, all.size())
                        .filter(rank -> all.get(rank).equals(own))
                        .boxed()
                        .toList());
    }

    /** A text that two ranks have in common only if they see the same directory. */
    private static String describe(Name directory) {
        FileInfo found = directory.stat();
        String scope = UNSHARED.contains(directory.resolve("entry").fileSystem())
                ? kernel() + " " + found.identity().device()
                : "";
        return scope + " " + found.identity().inode() + " " + found.modified();
    }

    /** Unlike a host's name, this differs between the clones of one image. */
    private static String kernel() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
        } catch (IOException unknown) {
            return UUID.randomUUID().toString();
        }
    }

    boolean isAlone() {
        return ranks.size() == 1;
    }

    /** Whether this is the one rank that does what must be done only once. */
    public boolean isLeader() {
        return ownPlace == 0;
    }

    /** Lists the entries that this rank copies. Call it once for each directory. */
    void listShare(Directory directory, Consumer<Path> each) {
        if (isAlone()) {
            directory.source.eachName(entry -> {
                halt.check();
                each.accept(entry);
            });
            return;
        }
        directory.source.list(entry -> {
            halt.check();
            if (takes(entry, directory.pathOf(entry))) {
                each.accept(entry.path());
            }
        });
    }

    /** All names of one file go to one rank, and a directory goes to all. */
    private boolean takes(FileInfo entry, Path inTree) {
        long name = hash(PathNames.toBytes(inTree));
        if (entry.kind() == FileInfo.Kind.DIRECTORY) {
            shares.addAndGet(-name);
            return true;
        }
        long key = entry.links() == 1
                ? name
                : hash(Long.toString(entry.identity().inode()).getBytes(US_ASCII));
        int place = Math.floorMod(key, ranks.size());
        shares.addAndGet(name * (2L * place + 1));
        return place == ownPlace;
    }

    private static long hash(byte[] bytes) {
        return UUID.nameUUIDFromBytes(bytes).getLeastSignificantBits();
    }

    /** Whether all ranks have listed the same entries, and have agreed on who copies each. */
    boolean sharedAlike() {
        return Set.copyOf(gather(shares.toString())).size() == 1;
    }

    /** Gives the texts of this crew's ranks, the leader's first. */
    public List<String> gather(String own) {
        if (job == null) {
            return List.of(own);
        }
        List<String> all = halt.await(job.allGather(own).toFuture());
        return ranks.stream().map(all::get).toList();
    }

    /**
     * Does this rank's work, and ends when every rank's has ended. Meanwhile the ranks keep calling each other, since
     * one that stayed away for as long as a large file takes would count as lost.
     */
    void alongside(Runnable work) {
        if (job == null) {
            work.run();
            halt.check();
            return;
        }
        Sinks.Empty<Void> ended = Sinks.empty();
        CompletableFuture<Void> rollCalls = ended.asMono()
                .thenReturn(DONE)
                .timeout(ROLL_CALL, Mono.just("busy"))
                .flatMap(job::allGather)
                .repeat()
                .takeUntil(states -> states.stream().allMatch(DONE::equals))
                .then()
                .toFuture();
        try {
            CompletableFuture<?> watched = halt.watching(rollCalls);
            work.run();
            halt.check();
            ended.tryEmitEmpty();
            halt.await(watched);
        } finally {
            rollCalls.cancel(false);
        }
    }
}
