package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.file.Faults;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.Order;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Writes a publisher's buffers to consecutive offsets. It finds the first offset, and then submits a child write for
 * each chunk that its {@link Intake} has accepted.
 */
public final class WriteBehind extends Operation implements Intake.Owner {
    private final Publisher<? extends ByteBuffer> source;
    private final ContextView context;
    private final StreamCursor.@Nullable Turn turn;
    private volatile @Nullable Throwable sourceFailure;

    // Loop only.
    private long offset;
    private @Nullable Staging staging;
    private @Nullable Intake intake;
    private boolean running;
    private boolean awaitingEnd;
    private boolean holdsEnd;
    private boolean stopping;
    private boolean submitting;
    private boolean writeFailed;
    private long written;
    private @Nullable HintIOException failure;

    private WriteBehind(
            LoopFile file,
            long offset,
            StreamCursor.@Nullable Turn turn,
            Publisher<? extends ByteBuffer> source,
            ContextView context) {
        super(file, Order.Kind.WRITING_PARENT, "write", offset, Long.MAX_VALUE);
        this.offset = turn == null ? offset : Faults.UNPLACED;
        this.turn = turn;
        this.source = source;
        this.context = context;
    }

    /**
     * Gives the number of bytes written, once all are written. If the source fails, this first writes the bytes that
     * came before, and then passes the source's error on unchanged.
     */
    public static Mono<Long> write(LoopFile file, long offset, Publisher<? extends ByteBuffer> source) {
        return Mono.deferContextual(context -> new WriteBehind(file, offset, null, source, context).run());
    }

    /** The same at the file's cursor, once the turn has come. */
    static Mono<Long> write(LoopFile file, StreamCursor.Turn turn, Publisher<? extends ByteBuffer> source) {
        return Mono.deferContextual(context -> new WriteBehind(file, 0, turn, source, context).run());
    }

    private Mono<Long> run() {
        // An appender waits for the backlog before it claims the end, since the backlog may wait for another rank's
        // claim.
        Executor line =
                turn != null && file.spec().has(Mode.APPEND) ? file.backlog()::afterAll : file.backlog()::afterResize;
        return new OperationMono(file, "write", line, () -> this)
                .onErrorResume(error -> Escapes.error(asReported(error)));
    }

    @SuppressWarnings("ReferenceEquality") // the very exception that the source signalled
    private Throwable asReported(Throwable error) {
        Throwable original = sourceFailure;
        return original != null && error.getCause() == original ? original : error;
    }

    @Override
    protected void start() {
        running = true;
        if (turn == null) {
            begin(offset);
        } else {
            turn.await(this::awaitOtherAppenders);
        }
    }

    /** An appending stream keeps the end of the file to itself until it has ended. */
    private void awaitOtherAppenders() {
        FileSpec spec = file.spec();
        if (!spec.has(Mode.APPEND) || spec.isSoleHandle()) {
            findOffset();
            return;
        }
        awaitingEnd = true;
        submitChild(ControlOperations.beginAppendTurn(file), (ignored, failed) -> {
            awaitingEnd = false;
            holdsEnd = failed == null;
            if (failed != null || stopping) {
                stop(failed);
            } else {
                findOffset();
            }
        });
    }

    private void findOffset() {
        try {
            requireNonNull(turn).offsetFor(source).subscribe(this::begin, error -> stop(Failures.of(error)));
        } catch (Throwable thrown) {
            stop(Failures.of(thrown));
        }
    }

    private void begin(long place) {
        if (stopping || isCancelled()) {
            stop(null);
            return;
        }
        offset = place;
        staging = new Staging(file.resources().buffers(), place);
        intake = new Intake(file.loop(), staging, context, this);
        intake.subscribeTo(source);
    }

    @Override
    public int chunkBytes() {
        return file.hints().get(HintTable.IND_WR_BUFFER_SIZE).intValue();
    }

    @Override
    public void sourceEnded(@Nullable Throwable error) {
        if (error != null && !stopping) {
            sourceFailure = error;
        }
        stop(error == null ? null : new HintIOException(ErrorClass.IO, "the source failed: " + error, null, error));
    }

    @Override
    public void refuse(HintIOException cause) {
        // A failed write replaces an error of the source. Reporting the source's error would tell the caller that all
        // bytes before it were written.
        failure = writeFailed ? failure : cause;
        writeFailed = true;
        stop(cause);
    }

    @Override
    public void cancel() {
        super.cancel();
        file.loop().runUnlessEnded(() -> stop(null));
    }

    @Override
    protected void flush() {
        if (staging != null) {
            staging.flush();
            writeReady();
        }
    }

    @Override
    protected void fileClosing() {
        stop(new HintIOException(ErrorClass.CLOSED, "the file was closed before the stream ended"));
    }

    /** Takes no more from the source. What was accepted is still written, unless this was cancelled. */
    private void stop(@Nullable HintIOException cause) {
        if (!stopping) {
            stopping = true;
            failure = cause;
            if (intake != null) {
                intake.stop();
            }
        }
        writeReady();
    }

    @Override
    public void writeReady() {
        // Guard against recursion. On a broken file each write ends as it is submitted, and calls this method again.
        if (submitting) {
            return;
        }
        Staging accepted = staging;
        if (accepted != null) {
            submitting = true;
            for (Staging.Chunk chunk = accepted.poll(); chunk != null; chunk = accepted.poll()) {
                submit(accepted, chunk);
            }
            submitting = false;
        }
        if (running && stopping && !awaitingEnd && (accepted == null || accepted.isWritten())) {
            running = false;
            finish();
        }
    }

    private void submit(Staging accepted, Staging.Chunk chunk) {
        Outcome done = (count, failed) -> {
            boolean wasSubmitting = submitting;
            // Keep the stream from finishing during the release. The release may find that the producer changed the
            // buffer, and the stream must then fail.
            submitting = true;
            accepted.release(chunk);
            written += count;
            if (failed != null) {
                refuse(failed);
            }
            submitting = wasSubmitting;
            writeReady();
            requireNonNull(intake).resume();
        };
        Operation write;
        try {
            write = RangeOperation.write(file, chunk.offset(), BufferMemory.own(chunk.bytes()));
        } catch (Throwable thrown) {
            done.ended(0, Failures.of(thrown));
            return;
        }
        submitChild(write, done);
    }

    private void finish() {
        if (holdsEnd) {
            holdsEnd = false;
            ControlOperations.endAppendTurn(file, (ignored, stuck) -> {
                failure = failure != null ? failure : stuck;
                finish();
            });
            return;
        }
        if (turn != null && staging != null) {
            turn.wrote(source, offset, staging.position(), failure == null && !isCancelled());
        }
        end(written, failure);
        if (turn != null) {
            turn.writeEnded();
        }
    }

    @Override
    protected List<Layout> pieces() {
        return staging == null ? List.of() : List.of(Layout.block(offset, staging.position() - offset));
    }

    @Override
    long streamOffset() {
        return offset;
    }
}
