package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Ending;
import io.hintio.core.internal.text.Logs;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The steps that a rank can take inside {@link Channel#collective}. Each starts on subscription and signals on the
 * loop.
 *
 * <p>All ranks take the same {@link #barrier}, {@link #broadcast}, {@link #allGather}, {@link #allReduce} and
 * {@link #requireSame} steps in the same order. Each of these fails on all ranks if any rank has failed before it. The
 * rank-to-rank steps concern only their two ends, and any number may be in flight.
 */
public final class CollectiveCall {
    private final Member member;
    private final CallState state;
    private final Executor loop;
    private final List<Runnable> commits;
    private final List<Runnable> releases;
    private final Deque<Mono<Void>> undoings;
    private final CompletableFuture<Void> cancelled;

    CollectiveCall(Member member, CallState state, Executor loop, CompletableFuture<Void> cancelled) {
        this.member = member;
        this.state = state;
        this.loop = loop;
        this.commits = new ArrayList<>();
        this.releases = new ArrayList<>();
        this.undoings = new ArrayDeque<>();
        this.cancelled = cancelled;
    }

    private CollectiveCall(CollectiveCall same, Executor loop) {
        this.member = same.member;
        this.state = same.state;
        this.loop = loop;
        this.commits = same.commits;
        this.releases = same.releases;
        this.undoings = same.undoings;
        this.cancelled = same.cancelled;
    }

    /** The same call, whose steps signal elsewhere than on the loop. */
    public CollectiveCall signallingOn(Executor executor) {
        return new CollectiveCall(this, executor);
    }

    public int rank() {
        return member.rank();
    }

    public int size() {
        return member.size();
    }

    public Hosts hosts() {
        return member.hosts();
    }

    /** Runs the task on the cancelling thread, before the cancel returns, or at once if the call is cancelled. */
    public void onCancel(Runnable task) {
        cancelled.thenRun(task);
    }

    /** Whether the group is broken, so that the other ranks may not have finished when this one does. */
    public boolean isBroken() {
        return member.brokenBy() != null;
    }

    /** The error of a part that stops because of its cancel. */
    public HintIOException cancellation() {
        return new HintIOException(ErrorClass.GROUP_BROKEN, member.describe(rank()) + " cancelled " + state.kind());
    }

    /** Completes once every rank has come this far without failing. */
    public Mono<Void> barrier() {
        return size() == 1 ? Mono.empty() : sweep("barrier", () -> Message.EMPTY, CallState.NO_VALUE, bytes -> null);
    }

    /** The root's value, on every rank. The others pass null. */
    public <T> Mono<T> broadcast(int root, @Nullable T value, Codec<T> codec) {
        Optional<T> own = rank() == root ? Optional.ofNullable(value) : Optional.empty();
        if (size() == 1) {
            return Mono.justOrEmpty(own);
        }
        return sweep(
                "broadcast from " + root,
                () -> MessageWriter.encode(own, codec.optional()),
                (lower, upper) -> lower.remaining() >= upper.remaining() ? lower : upper,
                bytes -> MessageReader.decode(bytes, codec.optional()).orElse(null));
    }

    /**
     * Gives every rank's value, indexed by rank. The list decodes a value on each {@code get}, so a rank spends no time
     * on the values that it does not read.
     */
    public <T> Mono<List<T>> allGather(T value, Codec<T> codec) {
        if (size() == 1) {
            return Mono.just(List.of(value));
        }
        return sweep(
                "gather",
                () -> Gathered.single(MessageWriter.encode(value, codec)),
                Gathered::concat,
                table -> new Gathered<>(table, size(), codec));
    }

    /**
     * The ranks' values combined in rank order, at a constant cost for each rank. The combiner must be pure, and runs on
     * any thread; what it throws fails the call on all ranks.
     */
    public <T> Mono<T> allReduce(T value, Codec<T> codec, BinaryOperator<T> combiner) {
        if (size() == 1) {
            return Mono.just(value);
        }
        return sweep(
                "reduce",
                () -> MessageWriter.encode(value, codec),
                (lower, upper) -> MessageWriter.encode(
                        combiner.apply(MessageReader.decode(lower, codec), MessageReader.decode(upper, codec)), codec),
                bytes -> MessageReader.decode(bytes, codec));
    }

    /** A barrier that fails with {@code NOT_SAME}, naming the key and two ranks, unless all ranks give equal maps. */
    public Mono<Void> requireSame(Map<String, String> values) {
        return size() == 1
                ? Mono.empty()
                : sweep(
                        "reduce",
                        () -> MessageWriter.encode(new Agreement(rank(), values), Agreement.CODEC),
                        Agreement::join,
                        bytes -> null);
    }

    /** Whether all ranks give the same bytes, and those are not empty. It decodes nothing, and so costs little. */
    public Mono<Boolean> allSame(ByteBuffer bytes) {
        return size() == 1
                ? Mono.just(bytes.hasRemaining())
                : sweep(
                        "compare",
                        () -> bytes,
                        (lower, upper) -> lower.equals(upper) ? lower : Message.EMPTY,
                        ByteBuffer::hasRemaining);
    }

    /**
     * Sends the remaining bytes of a direct buffer, without a copy and without moving its position. Completes when the
     * receiver has taken them, and the memory is then free again. After an error or a cancel it stays lent until
     * {@link #onMemoryReturned}.
     */
    public Mono<Void> send(int to, long tag, ByteBuffer source) {
        ByteBuffer lent = direct(source);
        return withPeer(to, (pointToPoint, reply) -> pointToPoint.send(to, tag, lent, reply));
    }

    /**
     * Receives one {@link #send} at the position of a direct buffer, which is not moved, and gives its length. More bytes
     * than remain are {@code NOT_SAME}. The memory is lent as for a send.
     */
    public Mono<Integer> receive(int from, long tag, ByteBuffer target) {
        ByteBuffer lent = direct(target);
        return withPeer(from, (pointToPoint, reply) -> pointToPoint.receive(from, tag, lent, reply));
    }

    /** Sends a value whose size the receiver need not know. Completes without waiting for it. */
    public <T> Mono<Void> post(int to, long tag, T value, Codec<T> codec) {
        Objects.checkIndex(to, size());
        return Reply.<Void, Void>of(loop, null, reply -> {
            ByteBuffer bytes = MessageWriter.checkLength(MessageWriter.encode(value, codec));
            withPointToPoint(pointToPoint -> pointToPoint.post(to, tag, bytes, reply));
        });
    }

    /** Receives one {@link #post}. */
    public <T> Mono<T> take(int from, long tag, Codec<T> codec) {
        Objects.checkIndex(from, size());
        return Reply.<ByteBuffer, T>of(
                loop,
                bytes -> MessageReader.decode(bytes, codec),
                reply -> withPointToPoint(pointToPoint -> pointToPoint.take(from, tag, reply)));
    }

    /**
     * For a rank that waits for these peers by other means than messages. It holds them to the group's deadline for the
     * rest of this rank's part. It never completes, and fails when the call fails or the part ends.
     */
    public Mono<Void> watch(List<Integer> peers) {
        return withPeer(rank(), (pointToPoint, reply) -> pointToPoint.watch(peers, reply));
    }

    public HostShare hostShare() {
        return member.hostShare();
    }

    /** A channel of its own for a file, usable once this call, which is on the group's channel, has succeeded. */
    public Channel newChannel() {
        ChannelState created = new ChannelState(member, state.sequence());
        member.execute(() -> member.add(created));
        Channel channel = new Channel(member, created, loop);
        onFailure(Mono.fromRunnable(channel::close));
        return channel;
    }

    /** Runs if the call succeeds on all ranks, before the next call starts. */
    public void onSuccess(Runnable commit) {
        commits.add(commit);
    }

    /** Runs if the call fails or is broken, before that is signalled. The last one given runs first. */
    public void onFailure(Mono<Void> undo) {
        undoings.push(undo);
    }

    /**
     * Runs when the call has ended and the transport has given all its memory back. If a peer died during a transfer
     * and the transport cannot give that memory back, it never runs.
     */
    public void onMemoryReturned(Runnable release) {
        releases.add(release);
    }

    void conclude(boolean succeeded, boolean memoryReturned, Runnable then) {
        if (memoryReturned) {
            runAll(releases);
        }
        if (succeeded) {
            runAll(commits);
            then.run();
        } else {
            undoThen(then);
        }
    }

    private void runAll(List<Runnable> tasks) {
        for (Runnable task : tasks) {
            try {
                task.run();
            } catch (Throwable failure) {
                warnOf(failure);
            }
        }
    }

    private void undoThen(Runnable then) {
        if (undoings.isEmpty()) {
            then.run();
            return;
        }
        Ending.of(undoings.pop(), (nothing, failure) -> {
            if (failure != null) {
                warnOf(failure);
            }
            undoThen(then);
        });
    }

    private void warnOf(Throwable failure) {
        Logs.of(CollectiveCall.class).warn("cleaning up after {} failed", state.kind(), failure);
    }

    private <T> Mono<T> sweep(
            String step,
            Supplier<ByteBuffer> value,
            BinaryOperator<ByteBuffer> combiner,
            Function<ByteBuffer, @Nullable T> decode) {
        return Reply.<ByteBuffer, T>of(
                loop,
                combined -> {
                    // After a cancel the part must stop here. Its next work could otherwise start after work that the
                    // caller has submitted since the cancel.
                    if (cancelled.isDone()) {
                        throw cancellation();
                    }
                    return decode.apply(combined);
                },
                reply -> {
                    ByteBuffer bytes = MessageWriter.checkLength(value.get());
                    member.execute(() -> state.sweep(step, bytes, combiner, reply));
                });
    }

    private <T> Mono<T> withPeer(int peer, BiConsumer<PointToPoint, Reply<T>> action) {
        Objects.checkIndex(peer, size());
        return Reply.<T, T>of(
                loop, null, reply -> withPointToPoint(pointToPoint -> action.accept(pointToPoint, reply)));
    }

    private void withPointToPoint(Consumer<PointToPoint> action) {
        member.execute(() -> state.withPointToPoint(action));
    }

    private static ByteBuffer direct(ByteBuffer buffer) {
        if (!buffer.isDirect()) {
            throw new HintIOException(ErrorClass.ARG, "a transfer between ranks needs a direct buffer");
        }
        return buffer.slice();
    }
}
