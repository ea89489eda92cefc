package io.hintio.internal.reactive;

import io.hintio.core.Mode;
import io.hintio.spi.DriverFile;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * Chooses the offsets of a file's streamed writes that name none. Writers take turns, and each starts where the
 * previous one ended. Only the file's loop touches the state.
 */
public final class StreamCursor {
    private final LoopFile file;

    private @Nullable Map<Turn, Runnable> waiting;
    private @Nullable Turn current;
    private boolean passing;
    private long position;
    private @Nullable Attempt failed;

    /** The last write, if it did not succeed: its source, and the range that it may have written. */
    private record Attempt(WeakReference<Object> source, long start, long end) {}

    public StreamCursor(LoopFile file) {
        this.file = file;
    }

    /** Writes the source in a turn of its own, for each subscription. */
    public Mono<Long> write(Publisher<? extends ByteBuffer> source) {
        return Mono.defer(() -> WriteBehind.write(file, new Turn(false), source));
    }

    /** A turn that begins with its first write, and lasts until it is {@linkplain Turn#end ended}. */
    public Turn longTurn() {
        return new Turn(true);
    }

    private void pass() {
        // A loop and not recursion, since a write can end as it starts.
        if (passing) {
            return;
        }
        passing = true;
        while (current == null && waiting != null && !waiting.isEmpty()) {
            Iterator<Map.Entry<Turn, Runnable>> queue = waiting.entrySet().iterator();
            Map.Entry<Turn, Runnable> next = queue.next();
            current = next.getKey();
            Runnable start = next.getValue();
            queue.remove();
            start.run();
        }
        passing = false;
    }

    /** A writer's right to the cursor. It makes one write at a time. */
    public final class Turn {
        private final boolean outlastsWrites;

        private Turn(boolean outlastsWrites) {
            this.outlastsWrites = outlastsWrites;
        }

        public Mono<Long> write(Publisher<? extends ByteBuffer> source) {
            return WriteBehind.write(file, this, source);
        }

        /** Lets the next writer go on. From any thread. */
        public void end() {
            file.loop().runUnlessEnded(this::leave);
        }

        void await(Runnable start) {
            if (current == null || equals(current)) {
                current = this;
                start.run();
            } else {
                waiting = waiting == null ? new LinkedHashMap<>() : waiting;
                waiting.put(this, start);
            }
        }

        /** Where the source's bytes go. */
        Mono<Long> offsetFor(Object source) {
            if (!file.spec().has(Mode.APPEND)) {
                return Mono.just(position);
            }
            return ControlOperations.size(file).map(end -> {
                if (file.plain().descriptors().buffered().kind() != DriverFile.Kind.REGULAR) {
                    // A pipe or a device has no size to append at.
                    return position;
                }
                // A retry with the same source overwrites what its failed attempt wrote. But if somebody has appended
                // more since then, the retry goes to the end of the file.
                Attempt last = failed;
                return last != null && last.source.refersTo(source) && end <= last.end
                        ? Math.min(last.start, end)
                        : end;
            });
        }

        /** Notes how a write ended that had been given an offset. Only a successful write moves the cursor. */
        void wrote(Object source, long start, long end, boolean succeeded) {
            position = succeeded ? end : position;
            failed = succeeded ? null : new Attempt(new WeakReference<>(source), start, end);
        }

        void writeEnded() {
            if (!outlastsWrites || !equals(current)) {
                leave();
            }
        }

        private void leave() {
            if (equals(current)) {
                current = null;
                pass();
            } else if (waiting != null) {
                waiting.remove(this);
            }
        }
    }
}
