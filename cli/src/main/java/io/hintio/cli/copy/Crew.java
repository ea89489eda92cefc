package io.hintio.cli.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.core.FileInfo;
import io.hintio.group.Group;
import io.hintio.spi.PathNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * The ranks of a job that copy one tree to one place, and so share its files. Ranks whose names lead to other
 * directories, such as each node's own {@code /tmp}, form other crews. All ranks of the job make the same calls here.
 */
public final class Crew {
    /** The file systems that may be a host's own. Equal inode numbers on two hosts mean nothing there. */
    private static final Set<String> UNSHARED = Set.of("ufs", "xfs", "local");

    private static final Duration ROLL_CALL = Duration.ofMillis(500);
    private static final String DONE = "done";

    private final Group job;
    private final List<Integer> ranks;
    private final int ownPlace;

    /** A checksum of the entries that this rank has listed and of whom it has left each to, in any order. */
    private final AtomicLong shares = new AtomicLong();

    private Crew(Group job, List<Integer> ranks) {
        this.job = job;
        this.ranks = ranks;
        this.ownPlace = ranks.indexOf(job.rank());
    }

    /** Both directories must exist, and no rank may change them before this has ended. */
    static Mono<Crew> form(Group job, Name source, Name target) {
        if (job.size() == 1) {
            return Mono.just(new Crew(job, List.of(0)));
        }
        return job.barrier()
                .then(Mono.zip(describe(source), describe(target), (from, to) -> from + " to " + to))
                .flatMap(own -> job.allGather(own)
                        .map(all -> IntStream.range(0, all.size())
                                .filter(rank -> all.get(rank).equals(own))
                                .boxed()
                                .toList()))
                .map(ranks -> new Crew(job, ranks));
    }

    /** A text that two ranks have in common only if they see the same directory. */
    private static Mono<String> describe(Name directory) {
        // Unlike a host's name, this differs between the clones of one image.
        Mono<String> kernel = Mono.fromCallable(() -> Files.readString(Path.of("/proc/sys/kernel/random/boot_id")))
                .subscribeOn(Schedulers.boundedElastic())
                .onErrorReturn(UUID.randomUUID().toString());
        return directory
                .stat()
                .flatMap(found -> directory
                        .resolve("entry")
                        .fileSystem()
                        .filter(UNSHARED::contains)
                        .flatMap(unshared ->
                                kernel.map(id -> id + " " + found.identity().device()))
                        .defaultIfEmpty("")
                        .map(scope -> scope + " " + found.identity().inode() + " " + found.modified()));
    }

    boolean isAlone() {
        return ranks.size() == 1;
    }

    /** Whether this is the one rank that does what must be done only once. */
    public boolean isLeader() {
        return ownPlace == 0;
    }

    /**
     * Whether this rank copies the entry, whose path in the tree is given. All names of one file go to one rank, and a
     * directory goes to all. Ask once for each entry.
     */
    boolean takes(FileInfo entry, Path inTree) {
        if (isAlone()) {
            return true;
        }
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

    /** Whether all ranks have listed the same entries, and have agreed on who {@link #takes} each. */
    Mono<Boolean> sharedAlike() {
        return Mono.defer(() -> gather(shares.toString()))
                .map(sums -> Set.copyOf(sums).size() == 1);
    }

    /** Gives the texts of this crew's ranks, the leader's first. */
    public Mono<List<String>> gather(String own) {
        return job.size() == 1
                ? Mono.just(List.of(own))
                : job.allGather(own).map(all -> ranks.stream().map(all::get).toList());
    }

    /**
     * Does this rank's work, and ends when every rank's has ended. Meanwhile the ranks keep calling each other, since
     * one that stayed away for as long as a large file takes would count as lost.
     */
    Mono<Void> alongside(Mono<Void> work) {
        if (job.size() == 1) {
            return work;
        }
        Sinks.Empty<Void> ended = Sinks.empty();
        Mono<String> state = ended.asMono().thenReturn(DONE).timeout(ROLL_CALL, Mono.just("busy"));
        Mono<Void> rollCalls = state.flatMap(job::allGather)
                .repeat()
                .takeUntil(states -> states.stream().allMatch(DONE::equals))
                .then();
        return Mono.when(work.doOnSuccess(done -> ended.tryEmitEmpty()), rollCalls);
    }
}
