package io.hintio.internal.collective;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.group.Group;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.Member;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.reactive.Backlog;
import io.hintio.internal.reactive.Cleanup;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.reactive.OperationMono;
import io.hintio.internal.reactive.RangeOperation;
import io.hintio.internal.reactive.Sieving;
import io.hintio.internal.reactive.StrayWrites;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Capability;
import io.hintio.spi.FileSystemType;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Makes one rank's collective calls on a file. A file that one rank opened alone has a team of one. */
public final class Team {
    final Channel channel;
    final LoopFile file;
    final List<Integer> aggregators;
    final Backlog backlog;

    private final OwnPointer ownPointer;
    private final CommonPointer commonPointer;
    private volatile View view = View.contiguous(0);

    public Team(Channel channel, LoopFile file, List<Integer> aggregators, long sizeAtOpen) {
        this.channel = channel;
        this.file = file;
        this.backlog = file.backlog();
        this.aggregators = aggregators;
        long start = file.spec().has(Mode.APPEND) ? sizeAtOpen : 0;
        this.ownPointer = new OwnPointer(this, start);
        this.commonPointer = new CommonPointer(this, start);
    }

    /** The team of a file that one rank opened. */
    public static Team alone(LoopFile file) {
        Channel channel = Member.of(Group.solo()).channel(file.loop()::executeFairly);
        return new Team(
                channel, file, List.of(0), file.plain().descriptors().buffered().sizeAtOpen());
    }

    public static Team of(TeamHandle file) {
        return file.team();
    }

    /**
     * The values that must be equal on all ranks. If writes may be sieved, they include whether the rank has byte-range
     * locks, because another rank's sieved write could overwrite the bytes of a rank that cannot lock.
     */
    public static Map<String, String> mustAgree(
            MergedHints hints, Set<Mode> modes, StartedDriver driver, FileSystemType fileSystem) {
        Map<String, String> values = new LinkedHashMap<>(hints.mustAgree().asMap());
        if (WriteSieving.isWanted(hints, modes)) {
            values.put(
                    "byte-range locking, which sieved writes need,",
                    hasLocks(driver, fileSystem) ? "available" : "absent");
        }
        return values;
    }

    /** If the driver of a mounted file has no locks, hintio locks through a second descriptor. */
    static boolean hasLocks(StartedDriver driver, FileSystemType fileSystem) {
        return driver.capabilities().contains(Capability.RANGE_LOCKS)
                || fileSystem.onlyDriver().isEmpty();
    }

    public int rank() {
        return channel.rank();
    }

    public int size() {
        return channel.size();
    }

    /**
     * The rank that does the work which is needed only once, such as setting the size. It has the file open even under
     * a deferred open.
     */
    public int firstAggregator() {
        return aggregators.get(0);
    }

    public View view() {
        return view;
    }

    public OwnPointer ownPointer() {
        return ownPointer;
    }

    public CommonPointer commonPointer() {
        return commonPointer;
    }

    /** Changes the size of a file that was opened alone, between the transfers before it and those after. */
    public Mono<Void> resizeAlone(Mono<Void> change) {
        return commonPointer.moving(backlog.resize(change));
    }

    /**
     * Makes a collective transfer, or an independent one if the team has one rank. If a supplier throws on one rank,
     * the call fails on all ranks.
     */
    public Mono<Long> together(boolean write, Supplier<View> range, Supplier<Memory> memory) {
        return together(write, "", range, memory, count -> {});
    }

    /**
     * The same, with two more checks. All ranks must pass an equal {@code subject}. And {@code check} gets this rank's
     * byte count; if it throws, the call fails on all ranks.
     */
    public Mono<Long> together(
            boolean write, String subject, Supplier<View> range, Supplier<Memory> memory, Consumer<Long> check) {
        String name = write ? "writeAll" : "readAll";
        return size() == 1
                ? independently(submit -> afterEarlierCalls(name, submit), name, write, range, memory)
                        .doOnNext(check)
                : collective(
                        name,
                        name + subject,
                        call -> TwoPhase.transfer(call, file, aggregators, write, range.get(), memory.get())
                                .doOnNext(check));
    }

    /** Submits both at once, so that the transfer also keeps its place before a later {@code setSize}. */
    private void afterEarlierCalls(String name, Runnable submit) {
        backlog.afterAll(() -> {
            // What refuses the fence refuses the transfer too.
            fence(name).onErrorComplete().subscribe();
            submit.run();
        });
    }

    public Mono<Long> independently(boolean write, Supplier<View> range, Supplier<Memory> memory) {
        return independently(backlog::afterResize, write ? "write" : "read", write, range, memory);
    }

    Mono<Long> independently(Executor line, boolean write, Supplier<View> range, ByteBuffer buffer) {
        return independently(line, write ? "write" : "read", write, range, () -> memory(write, buffer));
    }

    private Mono<Long> independently(
            Executor line, String name, boolean write, Supplier<View> range, Supplier<Memory> memory) {
        return new OperationMono(
                file,
                name,
                line,
                () -> write
                        ? Sieving.write(file, range.get(), memory.get())
                        : Sieving.read(file, range.get(), memory.get()));
    }

    /** Reads for a collective call's part. {@code ParallelFile}'s calls could wait for that very call. */
    public Mono<Long> readInCall(long offset, ByteBuffer target) {
        return new OperationMono(file, "read", () -> RangeOperation.read(file, offset, memory(false, target)));
    }

    /** As {@link #readInCall}. */
    public Mono<Long> writeInCall(long offset, ByteBuffer source) {
        return new OperationMono(file, "write", () -> RangeOperation.write(file, offset, memory(true, source)));
    }

    static Memory memory(boolean write, ByteBuffer buffer) {
        return write ? BufferMemory.source(buffer) : BufferMemory.target(buffer);
    }

    /**
     * Syncs on every rank and waits for all of them, since an aggregator on another rank may have written this rank's
     * bytes.
     */
    public Mono<Void> sync() {
        return collective("sync", "sync", call -> isDormant() ? Mono.empty() : ControlOperations.sync(file));
    }

    /**
     * The first aggregator sets the size for all ranks. If the call is cancelled or the group breaks, that rank may
     * still truncate the file later. So this rank then refuses writes beyond the new size, which could be lost.
     */
    public Mono<Void> setSize(long size) {
        Runnable brokeOff = () -> StrayWrites.of(file).add(size, Long.MAX_VALUE, () -> true);
        return Cleanup.onCancel(onFirstRank("setSize", size, ControlOperations.setSize(file, size)), brokeOff)
                .doOnError(
                        failure -> Failures.of(failure).errorClass() == ErrorClass.GROUP_BROKEN,
                        failure -> brokeOff.run());
    }

    public Mono<Void> preallocate(long size) {
        return onFirstRank("preallocate", size, ControlOperations.preallocate(file, size));
    }

    public Mono<Void> setAtomic(boolean atomic) {
        return collective("setAtomic", "setAtomic(" + atomic + ")", call -> {
            HintIOException refusal = atomic ? file.plain().locks().atomicRefusal() : null;
            if (refusal != null) {
                throw refusal;
            }
            boolean before = file.plain().isAtomic();
            call.onFailure(ControlOperations.setAtomic(file, before).onErrorComplete());
            return call.barrier().then(ControlOperations.setAtomic(file, atomic));
        });
    }

    /** {@code actual} gives the values that the file really has, which an info may repeat without a warning. */
    public Mono<Void> setInfo(Info info, Supplier<Info> actual) {
        return collective("setInfo", "setInfo", call -> changeHints(call, info, actual));
    }

    public Mono<Void> setView(View next, Info info, Supplier<Info> actual) {
        return commonPointer.moving(ownPointer.restart(
                next,
                confirm -> collective("setView", "setView", call -> {
                    call.onSuccess(() -> {
                        view = next;
                        confirm.run();
                    });
                    return changeHints(call, info, actual)
                            .then(Mono.fromRunnable(() -> commonPointer.restart(call, next)));
                })));
    }

    /** The last call, in which each rank closes its descriptors. */
    public Mono<Void> close(Function<CollectiveCall, Mono<Void>> part) {
        return Mono.defer(() -> channel.lastCall("close", backlog.afterSnapshot(part)))
                .doOnError(refused -> channel.close());
    }

    /** Breaks the group, because this rank has cancelled work that consists of collective calls. */
    public void cancelled(String what) {
        channel.cancelled(what);
    }

    /** Leaves without waiting for the other ranks, whose next collective call on the file fails. */
    public void abandon() {
        channel.abandon();
    }

    /**
     * After a collective call broke off, waits until no aggregator can still write this rank's bytes. Otherwise such a
     * late write could overwrite the data of whoever opens the file next. Mode {@code REPLACE} need not wait, because
     * it writes a temporary file that nobody opens again.
     */
    public Mono<Void> strayWritesEnded() {
        return Mono.defer(() ->
                file.spec().has(Mode.REPLACE) || !StrayWrites.of(file).exist()
                        ? Mono.empty()
                        : channel.standstillOf(aggregators)
                                .filter(unheard -> !unheard.isEmpty())
                                .doOnNext(unheard -> Logs.of(Team.class)
                                        .warn(
                                                "{}: the ranks {} do not answer. If they still run, they may yet write their part of the call that broke off; end them before the file is written again",
                                                Printable.of(file.spec().name()),
                                                unheard))
                                .then());
    }

    /**
     * Makes a collective call once the work in the {@link Backlog} has ended. {@code kind} is the call's name followed
     * by the arguments that must be equal on all ranks.
     */
    public <T> Mono<T> collective(String name, String kind, Function<CollectiveCall, Mono<T>> part) {
        return Mono.defer(() -> backlog.track(channel.collective(kind, backlog.afterSnapshot(call -> {
                    requireOpen();
                    return part.apply(call);
                }))))
                .onErrorMap(failure -> named(name, failure));
    }

    /** Completes once this rank's operations have ended. Unlike {@code settled}, it does not wait for a paused stream. */
    Mono<Void> fence(String name) {
        return Mono.defer(() ->
                isDormant() ? Mono.empty() : new OperationMono(file, name, () -> new Fence(file, name)).then());
    }

    /** Where the file ends, in bytes of a view. */
    Mono<Long> endIn(View through) {
        return ControlOperations.size(file).map(size -> Layout.of(through).bytesBefore(size));
    }

    void requireOpen() {
        if (file.plain().isClosing()) {
            throw new HintIOException(ErrorClass.CLOSED, "the file is closed");
        }
    }

    void refuseIfSequential(String what) {
        if (file.spec().has(Mode.SEQUENTIAL)) {
            throw new HintIOException(ErrorClass.UNSUPPORTED_OPERATION, "the mode SEQUENTIAL does not allow " + what);
        }
    }

    /** For a call that writes a file anew. Whoever asked to append expects the old content to stay. */
    public void refuseAppend() {
        if (file.spec().has(Mode.APPEND)) {
            throw new HintIOException(
                    ErrorClass.AMODE, "this call replaces the file's content, which the mode APPEND is to keep");
        }
    }

    HintIOException named(String operation, Throwable failure) {
        return Failures.during(operation, file.spec().name(), failure);
    }

    private Mono<Void> changeHints(CollectiveCall call, Info info, Supplier<Info> actual) {
        MergedHints before = file.hints();
        MergedHints after = info.isEmpty() ? before : before.update(info, actual.get());
        Mono<Void> agreed = call.requireSame(mustAgree(
                after, file.spec().modes(), file.spec().driver(), file.spec().fileSystem()));
        return info.isEmpty()
                ? agreed
                : agreed.then(Mono.defer(() -> {
                    call.onFailure(ControlOperations.changeHints(file, changed -> before)
                            .onErrorComplete());
                    return ControlOperations.changeHints(file, old -> after);
                }));
    }

    private Mono<Void> onFirstRank(String name, long size, Mono<Void> work) {
        return collective(
                name,
                name + "(" + size + ")",
                call -> fence(name)
                        .then(call.barrier())
                        .then(rank() == firstAggregator() ? forOtherHosts(name, work) : Mono.empty())
                        .then(call.barrier())
                        .then(refresh(name)));
    }

    /**
     * Wraps a change of the file's size for storage that each host caches. It first drops this host's cache, so that
     * the change starts from the true size. It syncs afterwards, so that the other hosts see the new size.
     */
    private Mono<Void> forOtherHosts(String name, Mono<Void> change) {
        return size() > 1 && file.spec().cacheMayGoStale()
                ? refresh(name).then(change).then(ControlOperations.sync(file))
                : change;
    }

    private Mono<Void> refresh(String name) {
        return Mono.defer(() ->
                isDormant() || !file.spec().cacheMayGoStale() ? Mono.empty() : ControlOperations.refresh(file, name));
    }

    /**
     * Whether this rank deferred its open and has started no I/O since. It then has nothing to sync or wait for, and
     * callers skip such steps so that the file stays unopened.
     */
    private boolean isDormant() {
        return !file.plain().hasDescriptors() && file.pendingOperations() == 0;
    }

    private static final class Fence extends Operation {
        Fence(LoopFile file, String name) {
            super(file, Order.Kind.FENCE, name, 0, 0);
        }

        @Override
        protected void start() {
            end(0, null);
        }
    }
}
