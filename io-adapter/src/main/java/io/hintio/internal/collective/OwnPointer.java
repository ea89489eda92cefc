package io.hintio.internal.collective;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** A rank's individual file pointer. It moves at subscription, so transfers in flight together get successive ranges. */
public final class OwnPointer {
    private static final String USE = "the individual file pointer";

    /** The place of a transfer that was subscribed before a {@link #seekToEnd} had ended. */
    private static final long UNKNOWN = -1;

    private final Team team;

    /** The course that new calls take. Its {@code setView} may still be pending. */
    private volatile Course current;

    /** The course of the last {@code setView} that succeeded. Guarded by this. */
    private Course confirmed;

    /** Counts the seeks and changes of view. A retry may reuse a {@link KeptRange} only if this count is unchanged. */
    private final AtomicLong moves = new AtomicLong();

    /** The pointer's way through one view. */
    private static final class Course {
        final View view;
        final AtomicLong position = new AtomicLong();
        volatile boolean isConfirmed;

        /** Stands for each {@code seekToEnd} that is still to set the position. */
        final Set<Object> seeking = ConcurrentHashMap.newKeySet();

        /** The count of moves after its last seek. */
        volatile long lastSeek;

        Course(View view) {
            this.view = view;
        }

        /** A seek since {@code move} may have asked for the very place where a transfer left the pointer, and stays. */
        boolean moveBack(long move, long from, long to) {
            return lastSeek <= move && position.compareAndSet(from, to);
        }
    }

    OwnPointer(Team team, long start) {
        this.team = team;
        this.confirmed = new Course(team.view());
        confirmed.position.set(start);
        confirmed.isConfirmed = true;
        this.current = confirmed;
    }

    static void requireWithin(View view, long position) {
        if (position < 0 || position > view.size()) {
            throw new HintIOException(ErrorClass.ARG, "the position " + position + " is outside the view");
        }
    }

    public long position() {
        return current.position.get();
    }

    public void seek(long target) {
        Course course = current;
        try {
            team.refuseIfSequential(USE);
            requireWithin(course.view, target);
        } catch (HintIOException refused) {
            throw team.named("seek", refused);
        }
        course.lastSeek = moves.incrementAndGet();
        course.seeking.clear();
        course.position.set(target);
    }

    public Mono<Long> seekToEnd() {
        return Mono.defer(() -> {
                    Course course = current;
                    Object seek = new Object();
                    course.seeking.add(seek);
                    Mono<Long> moving = team.backlog
                            .after(team.endIn(course.view))
                            .doOnNext(end -> {
                                requireUsable(course);
                                if (course.seeking.contains(seek)) {
                                    course.lastSeek = moves.incrementAndGet();
                                    course.position.set(end);
                                }
                            });
                    return Mono.using(() -> seek, own -> moving, course.seeking::remove);
                })
                .onErrorMap(failure -> team.named("seek", failure));
    }

    public Mono<Long> transfer(boolean write, ByteBuffer buffer) {
        return advancing(buffer, (course, at) -> {
            Executor line = course.isConfirmed ? team.backlog::afterResize : team.backlog::afterAll;
            return team.independently(line, write, () -> range(course, at, buffer), buffer);
        });
    }

    public Mono<Long> transferAll(boolean write, ByteBuffer buffer) {
        return advancing(
                buffer,
                (course, at) ->
                        team.together(write, () -> range(course, at, buffer), () -> Team.memory(write, buffer)));
    }

    /**
     * Moves the pointer to the start of the next view at subscription, and back if the change fails. {@code change} gets
     * what it must run once all ranks have agreed.
     */
    Mono<Void> restart(View next, Function<Runnable, Mono<Void>> change) {
        return Mono.using(() -> begin(next), course -> change.apply(() -> confirm(course)), this::leaveUnlessConfirmed);
    }

    private synchronized Course begin(View view) {
        moves.incrementAndGet();
        current = new Course(view);
        return current;
    }

    /** The change may succeed after its cancel. */
    private synchronized void confirm(Course course) {
        course.isConfirmed = true;
        current = current.equals(confirmed) ? course : current;
        confirmed = course;
    }

    private synchronized void leaveUnlessConfirmed(Course course) {
        if (!course.isConfirmed && current.equals(course)) {
            moves.incrementAndGet();
            current = confirmed;
        }
    }

    private View range(Course course, long at, ByteBuffer buffer) {
        requireUsable(course);
        if (at == UNKNOWN) {
            throw new HintIOException(ErrorClass.ARG, "the seekToEnd before it had not ended; wait for that first");
        }
        return course.view.slice(at, buffer.remaining());
    }

    private void requireUsable(Course course) {
        team.refuseIfSequential(USE);
        if (!course.isConfirmed) {
            throw new HintIOException(ErrorClass.ARG, "the setView before it has failed");
        }
    }

    /**
     * Moves the pointer past the buffer's length and runs the transfer. If the transfer is short, fails or is
     * cancelled, this moves the pointer back over the unused bytes. That is impossible once a later transfer has moved
     * the pointer on. The range of a failed or cancelled transfer is then kept for its retry.
     */
    private Mono<Long> advancing(ByteBuffer buffer, BiFunction<Course, Long, Mono<Long>> transfer) {
        KeptRange kept = new KeptRange();
        return Mono.defer(() -> {
            int length = buffer.remaining();
            long move = moves.get();
            Course course = current;
            if (!course.seeking.isEmpty()) {
                return transfer.apply(course, UNKNOWN);
            }
            Mono<Long> earlier = kept.reclaim(length, move);
            Mono<Long> start = earlier != null ? earlier : Mono.just(course.position.getAndAdd(length));
            return start.flatMap(at -> KeptRange.unlessItSucceeds(
                    transfer.apply(course, at).doOnNext(count -> course.moveBack(move, at + length, at + count)),
                    () -> {
                        if (!course.moveBack(move, at + length, at)) {
                            kept.keep(start, length, move);
                        }
                    }));
        });
    }
}
