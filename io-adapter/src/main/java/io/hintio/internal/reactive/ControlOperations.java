package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.internal.hints.AccessStyle;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.file.Advising;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Order;
import io.hintio.internal.mount.Caller;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The operations of a file that move no data. Each starts at subscription and signals on the file's loop. */
public final class ControlOperations {
    private ControlOperations() {}

    /** The size after the writes submitted so far. */
    public static Mono<Long> size(LoopFile file) {
        return operation(
                file,
                Order.Kind.AFTER_WRITES,
                "size",
                (self, done) -> ControlCall.quick(file, "size", () -> Controls.size(file.plain()), done));
    }

    public static Mono<Void> setSize(LoopFile file, long size) {
        return resizing(file, "setSize", size, self -> {
            // Check for a cancel once more, since the call may have waited long in its mount's queue.
            if (self.isCancelled()) {
                throw Caller.cancelledFailure();
            }
            Controls.resize(file.plain(), size);
        });
    }

    public static Mono<Void> preallocate(LoopFile file, long size) {
        return resizing(file, "preallocate", size, self -> {
            if (size > 0) {
                Controls.preallocate(file.plain(), size, self);
            }
        });
    }

    private static Mono<Void> resizing(LoopFile file, String name, long size, Consumer<Operation> method) {
        return new OperationMono(file, name, () -> {
                    Controls.checkResize(file.plain(), size);
                    return new Simple(file, Order.Kind.FENCE, name, onThread(method));
                })
                .then();
    }

    /** Makes the writes submitted so far durable. It fails if a write that was unfinished at its submission fails. */
    public static Mono<Void> sync(LoopFile file) {
        return new OperationMono(file, "sync", () -> new Sync(file)).then();
    }

    /** Puts new hints in force between the operations submitted before and after. */
    public static Mono<Void> changeHints(LoopFile file, UnaryOperator<MergedHints> change) {
        OpenFile plain = file.plain();
        return reconfigure(file, "setInfo", (self, done) -> {
            Set<AccessStyle> before = plain.hints().get(HintTable.ACCESS_STYLE);
            plain.apply(change.apply(plain.hints()));
            if (before.equals(plain.hints().get(HintTable.ACCESS_STYLE)) || !plain.hasDescriptors()) {
                done.ended(0, null);
            } else {
                ControlCall.quick(file, "advise", ControlCall.zeroAfter(() -> Advising.give(plain, true)), done);
            }
        });
    }

    /** Turns atomic mode on or off between the operations submitted before and after. */
    public static Mono<Void> setAtomic(LoopFile file, boolean atomic) {
        return reconfigure(file, "setAtomic", (self, done) -> {
            file.plain().setAtomic(atomic);
            done.ended(0, null);
        });
    }

    /** Drops what this host has cached of the file, where that may be out of date, as part of the call {@code name}. */
    public static Mono<Void> refresh(LoopFile file, String name) {
        return operation(file, Order.Kind.FENCE, name, onThread(self -> Controls.refresh(file.plain())))
                .then();
    }

    /** The parts of the file that are not holes, in order, within the size that it has at subscription. */
    public static Flux<Range> dataRanges(LoopFile file) {
        return size(file).flatMapMany(size -> nextData(file, 0, size).expand(last -> nextData(file, last.end(), size)));
    }

    private static Mono<Range> nextData(LoopFile file, long from, long size) {
        if (from >= size) {
            return Mono.empty();
        }
        AtomicReference<@Nullable Range> found = new AtomicReference<>();
        return operation(
                        file,
                        Order.Kind.AFTER_WRITES,
                        "seek",
                        onThread(self -> found.set(Controls.nextData(file.plain(), from, size))))
                .mapNotNull(done -> found.get());
    }

    /** Completes once everything submitted so far has ended, cancelled operations included. */
    public static Mono<Void> settled(LoopFile file) {
        return Mono.<Void>create(sink ->
                        file.inOrder(() -> file.schedule.whenSettled(() -> Escapes.signal(sink, sink::success))))
                .onErrorComplete(RejectedExecutionException.class);
    }

    /** The child that waits for a stream's turn to append. {@link #endAppendTurn} must follow it, unless it fails. */
    static Operation beginAppendTurn(LoopFile file) {
        return new Simple(
                file,
                Order.Kind.AFTER_WRITES,
                "append",
                (self, done) -> ControlCall.attempt(
                        file, "lock", file.plain().appendTurn().begin(false, false, self::isCancelled), done));
    }

    static void endAppendTurn(LoopFile file, Outcome outcome) {
        ControlCall.quick(
                file,
                "unlock",
                ControlCall.zeroAfter(() -> file.plain().appendTurn().end(false)),
                outcome);
    }

    /**
     * Changes the file's settings between the operations submitted before and after. If the file's open is deferred and
     * nothing is pending, the change runs at once instead, because a fence would open the file.
     */
    private static Mono<Void> reconfigure(LoopFile file, String name, BiConsumer<Operation, Outcome> work) {
        return Mono.defer(() -> {
            boolean dormant = !file.plain().hasDescriptors() && file.pendingOperations() == 0;
            return operation(file, dormant ? Order.Kind.LOCAL : Order.Kind.FENCE, name, work)
                    .then();
        });
    }

    private static BiConsumer<Operation, Outcome> onThread(Consumer<Operation> method) {
        return (self, done) -> ControlCall.onThread(self.file, self.name, () -> method.accept(self), done);
    }

    private static Mono<Long> operation(
            LoopFile file, Order.Kind kind, String name, BiConsumer<Operation, Outcome> work) {
        return new OperationMono(file, name, () -> new Simple(file, kind, name, work));
    }

    private static final class Simple extends Operation {
        private final BiConsumer<Operation, Outcome> work;

        Simple(LoopFile file, Order.Kind kind, String name, BiConsumer<Operation, Outcome> work) {
            super(file, kind, name, 0, 0);
            this.work = work;
        }

        @Override
        protected void start() {
            work.accept(this, this::end);
        }
    }

    private static final class Sync extends Operation {
        private @Nullable HintIOException reported;

        Sync(LoopFile file) {
            super(file, Order.Kind.AFTER_WRITES, "sync", 0, 0);
        }

        @Override
        void queued() {
            reported = file.plain().faults().lastWriteFailure();
        }

        @Override
        protected void start() {
            ControlCall.onThread(file, name, () -> Controls.sync(file.plain(), reported), this::end);
        }
    }
}
