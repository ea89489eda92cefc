package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNullElse;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Lets the library reach what lies behind a {@code ParallelFile} without a public method for it. */
public abstract class FileHandle {
    private final LoopFile file;
    private final StreamCursor cursor;
    private final AtomicBoolean used = new AtomicBoolean();
    private final AtomicReference<@Nullable Format> format = new AtomicReference<>();

    /** What a file format keeps about one handle. */
    public interface Format {
        /** What it must still do before the file is closed, though not before it is aborted. */
        Mono<Void> lastWork();
    }

    protected FileHandle(LoopFile file, StreamCursor cursor) {
        this.file = file;
        this.cursor = cursor;
    }

    /**
     * Gives the file and the cursor of a handle. These methods are in a class of their own, because the public subclass
     * would otherwise inherit them into its API.
     */
    public static final class Parts {
        private Parts() {}

        public static LoopFile file(FileHandle handle) {
            try {
                if (!handle.used.get()) {
                    handle.used.set(true);
                }
                return handle.file;
            } finally {
                Reference.reachabilityFence(handle);
            }
        }

        public static StreamCursor cursor(FileHandle handle) {
            file(handle);
            return handle.cursor;
        }

        public static @Nullable Format format(FileHandle handle) {
            return handle.format.get();
        }

        /** Gives the handle this format unless it has one, and returns the one that it then has. */
        public static Format adopt(FileHandle handle, Format format) {
            return requireNonNullElse(handle.format.compareAndExchange(null, format), format);
        }
    }

    /** Notices a handle that an operator such as {@code timeout} has dropped on its way to the subscriber. */
    public static final class Dropped {
        private static final Cleaner CLEANER = Cleaner.create();

        private Dropped() {}

        /**
         * Runs the action if the handle is collected before anybody has asked for its parts. A handle that was used is
         * left alone, because its streams and operations may outlive it.
         */
        public static void ifUnused(FileHandle handle, Runnable action) {
            AtomicBoolean used = handle.used;
            // A cleaner keeps its whole file alive through one more collection, and most handles are used at once.
            if (!used.get()) {
                CLEANER.register(handle, () -> {
                    if (!used.get()) {
                        action.run();
                    }
                });
            }
        }
    }
}
