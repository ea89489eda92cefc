package io.hintio.internal.file;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.ProcessLocks;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call that moves no data. */
final class ControlCall extends DriverCall {
    private final Consumer<Completion> primitive;
    private final Outcome outcome;
    private int retriesLeft;
    private @Nullable Path path;

    private ControlCall(OpenFile file, String name, Consumer<Completion> primitive, int retries, Outcome outcome) {
        super(file, name);
        this.primitive = primitive;
        this.retriesLeft = retries;
        this.outcome = outcome;
    }

    /** Makes the call on the file's buffered descriptor, and repeats it if it is interrupted. */
    static void make(OpenFile file, String name, BiConsumer<DriverFile, Completion> primitive, Outcome outcome) {
        Consumer<Completion> call =
                completion -> primitive.accept(file.descriptors().buffered(), completion);
        makeOn(file, name, call, outcome);
    }

    /** The same, on any of the file's descriptors. */
    static void makeOn(OpenFile file, String name, Consumer<Completion> call, Outcome outcome) {
        file.calls.submit(new ControlCall(file, name, call, MAX_RETRIES, outcome));
    }

    /**
     * The same, for a call that uses the file's path instead of a descriptor. The call carries that path, so that it
     * can be moved to another mount's queue if a new link leads it to a hung mount.
     */
    static void makeByPath(OpenFile file, String name, Consumer<Completion> call, Outcome outcome) {
        ControlCall control = new ControlCall(file, name, call, MAX_RETRIES, outcome);
        control.path = file.spec().location().target();
        file.calls.submit(control);
    }

    /**
     * Closes a descriptor. A failed close is never repeated: the descriptor is freed even then, and another open may
     * already have got its number.
     */
    static void close(OpenFile file, DriverFile descriptor, Outcome outcome) {
        sparingLocks(
                file,
                descriptor,
                done -> file.calls.submit(new ControlCall(file, "close", descriptor::close, 0, done)),
                outcome);
    }

    /**
     * Starts a call that closes a descriptor of this file. Closing any descriptor drops the POSIX locks that the
     * process holds on the file, so the call first waits until {@link ProcessLocks} allows it. The wait holds no
     * thread.
     */
    static void sparingLocks(OpenFile file, DriverFile descriptor, Consumer<Outcome> call, Outcome outcome) {
        if (!file.spec().isMounted() || descriptor.kind() != DriverFile.Kind.REGULAR) {
            call.accept(outcome);
            return;
        }
        Optional<FileInfo.Identity> identity = descriptor.identity();
        ProcessLocks.beginClose(
                identity,
                file.loop(),
                close -> call.accept((result, failure) -> {
                    close.end();
                    outcome.ended(result, failure);
                }));
    }

    @Override
    protected @Nullable Path path() {
        return path;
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
