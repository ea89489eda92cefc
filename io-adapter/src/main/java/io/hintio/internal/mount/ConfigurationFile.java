package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Scalars;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.Waiting;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A file of hintio's own configuration, which is read when it is first needed. A thread of its own reads it, so that a
 * hung mount under the file gives the calls that need it an error, whatever storage they are about.
 */
public final class ConfigurationFile<T> {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final String name;
    private final Work<T> parser;
    private final Locator locator;
    private final Mounts mounts;
    private volatile @Nullable T content;

    // Guarded by this.
    private @Nullable Reading<T> latest;

    private record Reading<T>(CompletableFuture<T> result, long deadline) {}

    /** The parser reads the file of this name. If the name is empty, it must read only from the root's mount. */
    public ConfigurationFile(String name, Work<T> parser, Locator locator, Mounts mounts) {
        this.name = name;
        this.parser = parser;
        this.locator = locator;
        this.mounts = mounts;
    }

    /** The content as it was first read. A failure is not kept, so that a corrected file takes effect. */
    public T get(Caller caller) {
        T known = content;
        if (known != null) {
            return known;
        }
        T read = await(false, caller);
        synchronized (this) {
            // A newer reading may have been put in force meanwhile.
            known = requireNonNullElse(content, read);
            content = known;
            return known;
        }
    }

    /** Reads the file as it is now. What {@link #get} gives stays as it is. */
    public T readAgain(Caller caller) {
        return await(true, caller);
    }

    public synchronized void replace(T newer) {
        content = newer;
    }

    private T await(boolean afresh, Caller caller) {
        if (name.isEmpty()) {
            caller.requireThread(mounts.ownQueue());
            return read();
        }
        caller.moveTo(mounts.ownQueue(), NameCall.CONFIGURATION, Path.of(""));
        Reading<T> reading = begin(afresh);
        CompletableFuture<T> result = reading.result.copy();
        Future<?> timeout = mounts.timer()
                .schedule(
                        () -> result.completeExceptionally(silence()),
                        reading.deadline - System.nanoTime(),
                        TimeUnit.NANOSECONDS);
        try {
            return Waiting.join(result);
        } catch (HintIOException shared) {
            // Each caller gets a copy, since callers add to the exceptions that they get.
            throw shared.withReason(shared.reason());
        } finally {
            timeout.cancel(false);
        }
    }

    /** A reading that hangs is never doubled, so it ties up only one thread. */
    private synchronized Reading<T> begin(boolean afresh) {
        Reading<T> known = latest;
        if (known != null && !known.result.isCompletedExceptionally()) {
            boolean hangs = !known.result.isDone() && System.nanoTime() - known.deadline > 0;
            if (!afresh || hangs) {
                return known;
            }
        }
        Reading<T> next = new Reading<>(
                CompletableFuture.supplyAsync(this::read, mounts.ownQueue().pool()::executeApart),
                System.nanoTime() + patience().toNanos());
        latest = next;
        return next;
    }

    private T read() {
        try {
            Location found = locate();
            return found == null
                    ? parser.run()
                    : Caller.blocking().call(found.mount(), NameCall.CONFIGURATION, found.path(), parser);
        } catch (IOException failure) {
            throw Failures.of(failure);
        }
    }

    /** Null if the name is no path. The parser then gives its own warning. */
    private @Nullable Location locate() {
        try {
            return name.isEmpty() ? null : locator.examineConfiguration(Path.of(name), Caller.blocking());
        } catch (InvalidPathException | HintIOException failure) {
            if (Failures.of(failure).errorClass() == ErrorClass.BAD_FILE) {
                return null;
            }
            throw failure;
        }
    }

    private Duration patience() {
        Duration stall = mounts.stallTimeout();
        return stall.isZero() || stall.compareTo(PATIENCE) > 0 ? PATIENCE : stall;
    }

    private HintIOException silence() {
        return new HintIOException(
                ErrorClass.CONFIGURATION,
                "the configuration file " + name + " cannot be read: its storage has not answered for "
                        + Scalars.formatDuration(patience()),
                Errno.ETIMEDOUT,
                null);
    }
}
