package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call that moves no data. */
final class ControlCall extends DriverCall {
    private final Consumer<Completion> primitive;
    private final Outcome outcome;
    private int retriesLeft;

    private ControlCall(OpenFile file, String name, Consumer<Completion> primitive, int retries, Outcome outcome) {
        super(file, name);
        this.primitive = primitive;
        this.retriesLeft = retries;
        this.outcome = outcome;
    }

    /** Makes the call, again if it is interrupted. */
    static void make(OpenFile file, String name, BiConsumer<DriverFile, Completion> primitive, Outcome outcome) {
        Consumer<Completion> call =
                completion -> primitive.accept(file.descriptors().buffered(), completion);
        file.calls.submit(new ControlCall(file, name, call, MAX_RETRIES, outcome));
    }

    /** Never repeated: the descriptor is gone whatever the answer, and its number may be someone else's. */
    static void close(OpenFile file, DriverFile descriptor, Outcome outcome) {
        file.calls.submit(new ControlCall(file, "close", descriptor::close, 0, outcome));
    }

    @Override
    void issue() {
        primitive.accept(this);
    }

    @Override
    void completed(long result, @Nullable HintIOException failure) {
        if (failure != null && isTransient(failure) && retriesLeft-- > 0) {
            file.calls.submit(this);
        } else {
            outcome.ended(result, failure);
        }
    }
}
