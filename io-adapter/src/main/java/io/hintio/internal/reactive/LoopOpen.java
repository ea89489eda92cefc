package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.QueuedMethod;
import io.hintio.internal.open.DescriptorOpener;
import io.hintio.internal.open.KeptFiles;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.OpenPlan;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A single caller's open for the reactive API. Where the driver's one call is all that it takes, the loop attempts that
 * itself. Otherwise {@link Opener#open} runs on a thread.
 */
public final class LoopOpen extends QueuedMethod<Session> implements LoopCalls.Completion<DriverFile> {
    private final Opener opener;
    private final OpenCall call;
    private final Loop loop;
    private final BiConsumer<@Nullable Session, @Nullable Throwable> then;

    // Each is written before the thread that reads it is given the open.
    private @Nullable DescriptorOpener attempt;
    private @Nullable DriverFile attempted;
    private boolean attemptMade;

    /** {@code then} gets the outcome on any thread. It must close a session that nobody wants. */
    public LoopOpen(Opener opener, OpenCall call, Loop loop, BiConsumer<@Nullable Session, @Nullable Throwable> then) {
        this.opener = opener;
        this.call = call;
        this.loop = loop;
        this.then = then;
    }

    public void start() {
        OpenPlan plan = planAtOnce();
        if (plan == null || KeptFiles.serves(plan)) {
            run();
        } else {
            enqueue(plan.mount().queue(), NameCall.OPEN, plan.request().path());
        }
    }

    /** Null if that takes a call or fails. The plain method then meets the same. */
    private @Nullable OpenPlan planAtOnce() {
        try {
            OpenPlan plan = opener.plan(call, caller);
            if (opener.needsOnlyDescriptor(plan)) {
                DescriptorOpener chosen = opener.descriptorOpener(plan, 1);
                LoopCalls driver = loop.callsOf(chosen.driver());
                attempt = driver != null && driver.opens(chosen.request()) ? chosen : null;
            }
            return plan;
        } catch (RuntimeException | LinkageError notAtOnce) {
            return null;
        }
    }

    @Override
    protected void begin() {
        if (attempt == null || attemptMade) {
            super.begin();
        } else {
            attemptMade = true;
            loop.run(this::attemptOnLoop);
        }
    }

    private void attemptOnLoop() {
        DescriptorOpener chosen = requireNonNull(attempt);
        try {
            requireNonNull(loop.callsOf(chosen.driver())).open(chosen.request(), this);
        } catch (Throwable thrown) {
            ended(null, thrown);
        }
    }

    @Override
    public void succeed(DriverFile file) {
        DescriptorOpener chosen = requireNonNull(attempt);
        chosen.mount().count(NameCall.OPEN, 1);
        attempted = file;
        if (chosen.isElsewhere(file)) {
            beginOrEnd();
        } else {
            run();
        }
    }

    @Override
    public void fail(HintIOException failure) {
        if (Failures.is(failure, Errno.ELOOP, Errno.ESTALE)) {
            decline();
        } else {
            requireNonNull(attempt).mount().count(NameCall.OPEN, 1);
            ended(null, failure);
        }
    }

    @Override
    public void decline() {
        beginOrEnd();
    }

    @Override
    protected Session method() {
        return attempted != null ? requireNonNull(attempt).adopt(attempted) : opener.open(call, caller);
    }

    @Override
    protected void ended(@Nullable Session session, @Nullable Throwable failure) {
        Failures.guarded(() -> then.accept(session, failure));
        try {
            // The turn is given up only after the loop has run this file's first work. Otherwise files could be opened
            // faster than their loop uses and closes them.
            loop.eventLoop().execute(this::leave);
        } catch (RejectedExecutionException loopEnded) {
            leave();
        }
    }
}
