package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.AccessStyle;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Mono;

/** The operations of a file that move no data. Each starts at subscription and signals on the file's loop. */
public final class Controls {
    private Controls() {}

    /** The size after the writes submitted so far. */
    public static Mono<Long> size(OpenFile file) {
        return operation(file, Operation.Kind.AFTER_WRITES, "size", done -> measure(file, done));
    }

    public static Mono<Void> setSize(OpenFile file, long size) {
        return new OperationMono(file, "setSize", () -> new Resize(file, checkResize(file, size))).then();
    }

    public static Mono<Void> preallocate(OpenFile file, long size) {
        return new OperationMono(file, "preallocate", () -> new Preallocation(file, checkResize(file, size))).then();
    }

    /** Makes the writes submitted so far durable. It fails if a write that was unfinished at its submission fails. */
    public static Mono<Void> sync(OpenFile file) {
        return new OperationMono(file, "sync", () -> new Sync(file)).then();
    }

    /** Puts new hints in force between the operations submitted before and after. */
    public static Mono<Void> changeHints(OpenFile file, UnaryOperator<MergedHints> change) {
        return reconfigure(file, "setInfo", done -> {
            Set<AccessStyle> before = file.hints().get(HintTable.ACCESS_STYLE);
            file.apply(change.apply(file.hints()));
            if (before.equals(file.hints().get(HintTable.ACCESS_STYLE)) || !file.hasDescriptors()) {
                done.ended(0, null);
            } else {
                Advising.give(file, true, done);
            }
        });
    }

    /** Turns atomic mode on or off between the operations submitted before and after. */
    public static Mono<Void> setAtomic(OpenFile file, boolean atomic) {
        return reconfigure(file, "setAtomic", done -> {
            file.setAtomic(atomic);
            done.ended(0, null);
        });
    }

    /** Passes {@code access_style} on to the kernel, for a file that was just opened. */
    public static Mono<Void> advise(OpenFile file) {
        return file.hints().get(HintTable.ACCESS_STYLE).isEmpty() || !file.hasDescriptors()
                ? Mono.empty()
                : operation(file, Operation.Kind.FENCE, "open", done -> Advising.give(file, false, done))
                        .then();
    }

    /** Drops what this host has cached of the file, where that may be out of date, as part of the call {@code name}. */
    public static Mono<Void> refresh(OpenFile file, String name) {
        return operation(file, Operation.Kind.FENCE, name, done -> CacheRefresh.ifNeeded(file, done))
                .then();
    }

    /** As {@link #refresh}, for a file that was just opened. */
    public static Mono<Void> refreshAtOpen(OpenFile file) {
        return operation(file, Operation.Kind.FENCE, "open", done -> CacheRefresh.inKernel(file, done))
                .then();
    }

    /** Completes once everything submitted so far has ended, cancelled operations included. */
    public static Mono<Void> settled(OpenFile file) {
        return Mono.<Void>create(sink ->
                        file.inOrder(() -> file.schedule.whenSettled(() -> Escapes.signal(sink, sink::success))))
                .onErrorComplete(RejectedExecutionException.class);
    }

    static void measure(OpenFile file, Outcome outcome) {
        TrueSize.find(file, (size, failure) -> {
            if (failure == null) {
                file.resized(size);
            }
            outcome.ended(size, failure);
        });
    }

    /**
     * Changes the file's settings between the operations submitted before and after. If the file's open is deferred and
     * nothing is pending, the change runs at once instead, because a fence would open the file.
     */
    private static Mono<Void> reconfigure(OpenFile file, String name, Consumer<Outcome> work) {
        return Mono.defer(() -> {
            boolean dormant = !file.hasDescriptors() && file.pendingOperations() == 0;
            return operation(file, dormant ? Operation.Kind.LOCAL : Operation.Kind.FENCE, name, work)
                    .then();
        });
    }

    private static long checkResize(OpenFile file, long size) {
        if (size < 0) {
            throw new HintIOException(ErrorClass.ARG, "the size " + size + " is negative");
        }
        if (file.spec().has(Mode.READ)) {
            throw OpenFile.readOnlyFailure();
        }
        return size;
    }

    static Mono<Long> operation(OpenFile file, Operation.Kind kind, String name, Consumer<Outcome> work) {
        return new OperationMono(file, name, () -> new Simple(file, kind, name, work));
    }

    private static final class Resize extends Operation {
        private final long size;

        Resize(OpenFile file, long size) {
            super(file, Kind.FENCE, "setSize", 0, 0);
            this.size = size;
        }

        @Override
        protected void start() {
            ControlCall.make(file, name, this::resize, (ignored, failure) -> {
                if (failure == null) {
                    file.resized(size);
                    file.faults.truncated(size);
                }
                end(0, failure);
            });
        }

        /** Checks for a cancel once more, since the call may have waited long in its mount's queue. */
        private void resize(DriverFile driver, Completion completion) {
            if (isCancelled()) {
                completion.fail(new HintIOException(Errno.ECANCELED));
            } else {
                driver.resize(size, completion);
            }
        }
    }

    private static final class Simple extends Operation {
        private final Consumer<Outcome> work;

        Simple(OpenFile file, Kind kind, String name, Consumer<Outcome> work) {
            super(file, kind, name, 0, 0);
            this.work = work;
        }

        @Override
        protected void start() {
            work.accept(this::end);
        }
    }
}
