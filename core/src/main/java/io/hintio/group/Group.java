package io.hintio.group;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.internal.text.Slf4jStart;
import io.hintio.group.internal.GroupSettings;
import io.hintio.group.internal.Member;
import io.hintio.group.internal.MemberHandle;
import io.hintio.group.internal.Members;
import io.hintio.group.internal.Place;
import io.hintio.group.internal.meeting.Card;
import io.hintio.group.internal.transport.Launcher;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * One rank's handle on the ranks that open files together, as an MPI communicator is.
 *
 * <p>Every rank makes the same collective calls in the same order, which is the order of subscription. All ranks get the
 * same outcome, and ranks that call different things get {@code NOT_SAME}. If a rank cancels a collective call, or dies
 * or stays away for {@code HINTIO_GROUP_TIMEOUT}, that call and all later ones fail with {@code GROUP_BROKEN}.
 *
 * <p>The factories other than {@link #solo} load libraries and block: call them at start-up, not on an event loop.
 */
public final class Group extends MemberHandle implements AutoCloseable {
    private static final Executor SIGNALS = task -> Schedulers.parallel().schedule(task);

    static {
        // A group may be hintio's first use of Reactor. Reactor starts SLF4J, which would print a warning if it has no
        // provider.
        Slf4jStart.quietlyIfNoProvider();
    }

    private final Mono<Void> closing;

    private Group(Member member, boolean closesTogether) {
        super(member);
        closing = Mono.defer(() -> member.close(closesTogether, SIGNALS)).cache();
    }

    /** A new group of this caller alone. It holds no resources. */
    public static Group solo() {
        return new Group(Members.solo(Settings::fromEnvironment), false);
    }

    /**
     * All processes of this job. If {@code HINTIO_RENDEZVOUS} names a directory, they meet there and talk over TCP.
     * Otherwise this is the MPI group if {@code mpiexec} or {@code srun} started this process, or else a solo group.
     *
     * @throws HintIOException {@code CONFIGURATION} if two processes have one rank or their sizes differ, and
     *     {@code GROUP_BROKEN} if a rank stays away for {@code HINTIO_GROUP_TIMEOUT} or cannot be reached
     */
    public static Group world() {
        return world(Settings.fromEnvironment());
    }

    /**
     * Whether a launcher or a rendezvous says that this process is one of several. Unlike {@link #world()}, it loads no
     * library and waits for no other process.
     */
    public static boolean worldHasOthers() {
        return Place.inRendezvous(Settings.fromEnvironment(), System.getenv())
                .map(place -> place.size() > 1)
                .orElseGet(() -> Launcher.detect(System.getenv())
                        .filter(launcher -> launcher.ranks().isEmpty() || launcher.fewestRanks() > 1)
                        .isPresent());
    }

    /** {@link #world()} with other settings than the environment's. */
    public static Group world(Settings settings) {
        Optional<Place> place = Place.inRendezvous(settings, System.getenv());
        if (place.isPresent() && place.get().size() > 1) {
            return new Group(Members.rendezvous(place.get(), settings), true);
        }
        return place.isEmpty() && Launcher.detect(System.getenv()).isPresent()
                ? mpi(settings)
                : new Group(Members.solo(() -> settings), false);
    }

    /**
     * Joins the tasks of any engine into a group over TCP, and blocks until all have joined. The engine only has to
     * pass one string from each task to all the others, from which they learn each other's addresses. A JVM may hold
     * several ranks, each of which calls this on a thread of its own. The caller must close the group.
     *
     * @param rank this task's rank, from 0
     * @param size the number of tasks
     * @param allGather takes this task's string and returns those of all tasks, its own included, in any order. It is
     *     called once, on this thread, and what it throws is passed on. The strings hold the job's secret, so do not
     *     log them.
     * @throws HintIOException {@code CONFIGURATION} if the strings are not one from each rank, and {@code GROUP_BROKEN}
     *     if a rank cannot be reached
     */
    public static Group connect(int rank, int size, Function<String, List<String>> allGather) {
        return connect(rank, size, allGather, Settings.fromEnvironment());
    }

    /** {@link #connect(int, int, Function)} with other settings than the environment's. */
    public static Group connect(int rank, int size, Function<String, List<String>> allGather, Settings settings) {
        if (size < 1 || size > Card.MAX_RANKS) {
            throw new HintIOException(
                    ErrorClass.ARG, "a group over TCP has 1 to " + Card.MAX_RANKS + " ranks, not " + size);
        }
        if (rank < 0 || rank >= size) {
            throw new HintIOException(
                    ErrorClass.ARG, "a group of " + size + " has the ranks 0 to " + (size - 1) + ", not " + rank);
        }
        return new Group(Members.connect(rank, size, allGather, settings), true);
    }

    /**
     * All ranks of this MPI job. MPI can start only once in a process, so call this once and share the result.
     *
     * @throws HintIOException {@code CONFIGURATION} if there is no MPI library, or it does not match the launcher
     */
    public static Group mpi() {
        return mpi(Settings.fromEnvironment());
    }

    /** {@link #mpi()} with other settings than the environment's. */
    public static Group mpi(Settings settings) {
        return new Group(Members.mpi(Launcher.detect(System.getenv()), settings), true);
    }

    /** The handles of a group of this many ranks in this JVM, by rank. */
    public static List<Group> inProcess(int ranks) {
        return inProcess(ranks, Settings.fromEnvironment());
    }

    /** {@link #inProcess(int)} with other settings than the environment's. */
    public static List<Group> inProcess(int ranks, Settings settings) {
        return inProcess(Collections.nCopies(checkSize(ranks), GroupSettings.hostName(settings)), settings);
    }

    /** The handles of a group in this JVM with one rank for each host name given. Names may repeat. */
    public static List<Group> inProcess(List<String> hosts) {
        return inProcess(hosts, Settings.fromEnvironment());
    }

    /** {@link #inProcess(List)} with other settings than the environment's. */
    public static List<Group> inProcess(List<String> hosts, Settings settings) {
        checkSize(hosts.size());
        return Members.inProcess(hosts, settings).stream()
                .map(member -> new Group(member, false))
                .toList();
    }

    /** This rank, from 0. */
    public int rank() {
        return Member.of(this).rank();
    }

    /** The number of ranks. */
    public int size() {
        return Member.of(this).size();
    }

    /** Each rank's host name, by rank. */
    public List<String> hosts() {
        return Member.of(this).hosts().names();
    }

    /** This rank's number among those on its host, from 0. */
    public int rankOnNode() {
        return size() == 1 ? 0 : Member.of(this).hosts().rankOnNode(rank());
    }

    /** The hints that join the caller's for each file opened on this group. */
    public Info info() {
        return Member.of(this).info();
    }

    /**
     * Overwrites the named hints of {@link #info} and keeps the rest, as {@code MPI_Comm_set_info} does. If a value is
     * invalid on any rank, all fail with {@code INFO_VALUE} and nothing changes. Ranks may give different hints; those
     * that must agree are compared when a file is opened. Collective, and otherwise like {@link #barrier}.
     */
    public Mono<Void> setInfo(Info info) {
        return Member.of(this).setInfo(info, SIGNALS);
    }

    /**
     * Completes once every rank has subscribed. Collective. Starts on subscription and signals on Reactor's parallel
     * scheduler. A cancel breaks the group.
     */
    public Mono<Void> barrier() {
        return Member.of(this).channel(SIGNALS).barrier("barrier");
    }

    /** Gives every rank the texts of all, by rank. Collective, and otherwise like {@link #barrier}. */
    public Mono<List<String>> allGather(String text) {
        return values().allGather(text, SharedValues.TEXT);
    }

    /** Gives every rank the numbers of all, by rank. Collective, and otherwise like {@link #barrier}. */
    public Mono<long[]> allGather(long value) {
        return values().allGather(value, SharedValues.LONG)
                .map(all -> all.stream().mapToLong(one -> one).toArray());
    }

    /** As {@link #allGather(long)}. */
    public Mono<double[]> allGather(double value) {
        return values().allGather(value, SharedValues.DOUBLE)
                .map(all -> all.stream().mapToDouble(one -> one).toArray());
    }

    /** As {@link #allGather(String)}, for arrays, whose lengths may differ. */
    public Mono<List<byte[]>> allGather(byte[] values) {
        return values().allGather(values, SharedValues.BYTES);
    }

    /** As {@link #allGather(byte[])}. */
    public Mono<List<double[]>> allGather(double[] values) {
        return values().allGather(values, SharedValues.DOUBLES);
    }

    /**
     * Gives every rank the value of the rank {@code root}. The others' values are ignored. Collective, and otherwise like
     * {@link #barrier}: ranks that name different roots, or pass different types, get {@code NOT_SAME}.
     */
    public Mono<Long> broadcast(int root, long value) {
        return values().broadcast(root, value, SharedValues.LONG);
    }

    /** As {@link #broadcast(int, long)}. */
    public Mono<Double> broadcast(int root, double value) {
        return values().broadcast(root, value, SharedValues.DOUBLE);
    }

    /** As {@link #broadcast(int, long)}. The other ranks may pass null. */
    public Mono<String> broadcast(int root, @Nullable String text) {
        return values().broadcast(root, text, SharedValues.TEXT);
    }

    /** As {@link #broadcast(int, String)}. The root's array is lent until the signal, and each rank gets a new one. */
    public Mono<byte[]> broadcast(int root, byte @Nullable [] values) {
        return values().broadcast(root, values, SharedValues.BYTES);
    }

    /** As {@link #broadcast(int, byte[])}. */
    public Mono<long[]> broadcast(int root, long @Nullable [] values) {
        return values().broadcast(root, values, SharedValues.LONGS);
    }

    /** As {@link #broadcast(int, byte[])}. */
    public Mono<double[]> broadcast(int root, double @Nullable [] values) {
        return values().broadcast(root, values, SharedValues.DOUBLES);
    }

    /**
     * Combines the numbers of all ranks, and gives each the result. A sum that overflows fails with {@code ARG}.
     * Collective, and otherwise like {@link #barrier}.
     */
    public Mono<Long> allReduce(long value, Reduction reduction) {
        return allReduce(new long[] {value}, reduction).map(result -> result[0]);
    }

    /** As {@link #allReduce(long, Reduction)}. All ranks get the same bits. The order of a sum depends only on which ranks share a host. */
    public Mono<Double> allReduce(double value, Reduction reduction) {
        return allReduce(new double[] {value}, reduction).map(result -> result[0]);
    }

    /** As {@link #allReduce(long, Reduction)}, for each element of arrays of one length. The result is a new array. */
    public Mono<long[]> allReduce(long[] values, Reduction reduction) {
        return values().allReduce(values, reduction);
    }

    /** As {@link #allReduce(long[], Reduction)}. */
    public Mono<double[]> allReduce(double[] values, Reduction reduction) {
        return values().allReduce(values, reduction);
    }

    /**
     * The sum of the lower ranks' numbers, which is 0 on rank 0. If each rank passes how many items it has, that is the
     * index of its first among all. Otherwise like {@link #allReduce(long, Reduction)}.
     */
    public Mono<Long> exclusiveSum(long value) {
        return values().exclusiveSum(value);
    }

    /**
     * Refuses new calls, so close the group's files first. A group over MPI or TCP then waits for the calls in flight
     * and for the other ranks, unless it is broken, and finalizes MPI or closes its connections. Starts on the first
     * subscription, signals on any thread, and goes on after a cancel.
     */
    public Mono<Void> closeAsync() {
        return closing;
    }

    /** Blocks for {@link #closeAsync}. */
    @Override
    public void close() {
        closing.block();
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }

    private SharedValues values() {
        return new SharedValues(Member.of(this).channel(SIGNALS));
    }

    private static int checkSize(int ranks) {
        if (ranks < 1 || ranks > Members.MAX_IN_PROCESS) {
            throw new HintIOException(
                    ErrorClass.ARG, "a group in one JVM has 1 to " + Members.MAX_IN_PROCESS + " ranks, not " + ranks);
        }
        return ranks;
    }
}
