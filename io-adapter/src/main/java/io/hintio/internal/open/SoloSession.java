package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.internal.file.Closing;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.names.Replacement;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that one rank opened as if it were alone. In a group, the first rank's session renames or deletes the file at
 * the close.
 */
public final class SoloSession implements Session {
    private final OpenFile file;
    private final @Nullable Replacement replacement;

    SoloSession(OpenFile file, @Nullable Replacement replacement) {
        this.file = file;
        this.replacement = replacement;
    }

    @Override
    public OpenFile file() {
        return file;
    }

    @Override
    public Hints hints() {
        return Report.ofFile(file, file.layout(), List.of());
    }

    /** The path that holds what is written: in mode {@code REPLACE}, that of the temporary file. */
    public Path content() {
        return replacement != null ? replacement.temporary() : path();
    }

    public boolean replaces() {
        return replacement != null;
    }

    @Override
    public List<String> setAccess(FileAttributes like, Caller caller) {
        if (!file.spec().has(Mode.FRESH)) {
            return Session.super.setAccess(like, caller);
        }
        // A pipe or a device is written in place, and stays as it is.
        return replacement == null
                ? List.of()
                : caller.call(mount(), NameCall.SETATTR, replacement.temporary(), () -> replacement.setAccess(like));
    }

    @Override
    public void close(boolean commit) {
        if (replacement != null && !commit) {
            undoOpen();
        } else {
            closeContent();
            commit();
        }
    }

    /**
     * The first half of a close that commits, which makes a replacement durable. If it returns, either {@link #commit} or
     * {@link #discard()} must follow. Blocks.
     */
    public void closeContent() {
        // The name is looked at while the file is open, since some storage keeps a file's number only that long.
        boolean nameIsLost = file.spec().has(Mode.DELETE_ON_CLOSE) && nameLeadsElsewhere();
        try {
            file.beginClosing().close(replacement != null);
            if (replacement != null
                    && !replacement.onlyIfAbsent()
                    && !file.spec().has(Mode.FRESH)) {
                mount().finishChange(NameCall.STAT, path(), replacement::catchUp);
            }
        } catch (RuntimeException failure) {
            throw Failures.after(replacement != null ? this::discard : () -> deleteIfAsked(nameIsLost), failure);
        }
        deleteIfAsked(nameIsLost);
    }

    /** Gives a replacement the file's name. Blocks. */
    public void commit() {
        if (replacement != null) {
            try {
                mount().finishChange(NameCall.RENAME, path(), replacement::commit);
            } catch (RuntimeException failure) {
                throw Failures.after(this::discard, failure);
            }
        }
    }

    /** Removes the temporary file of a replacement. It never removes the named file. Blocks. */
    public void discard() {
        if (replacement != null) {
            discard(replacement);
        }
    }

    /** Closes the file, and {@linkplain #discard() discards}. Blocks. */
    public void undoOpen() {
        try {
            file.beginClosing().close(false);
        } catch (RuntimeException failure) {
            throw Failures.after(this::discard, failure);
        }
        discard();
    }

    @Override
    public void closeLater(boolean commit, Consumer<@Nullable Throwable> then) {
        if (replacement != null || file.spec().has(Mode.DELETE_ON_CLOSE)) {
            afterSettling(() -> close(commit), then);
            return;
        }
        Closing closing = file.beginClosing();
        closing.whenSettled(() -> closing.tryWithoutThread(() -> onThread(() -> close(commit), then), then), then);
    }

    /** Waits for the file's operations without a thread, and then runs a step of its close on one of the mount's. */
    public void afterSettling(Work.Task step, Consumer<@Nullable Throwable> then) {
        file.beginClosing().whenSettled(() -> onThread(step, then), then);
    }

    private void onThread(Work.Task step, Consumer<@Nullable Throwable> then) {
        file.queue().execute("close", file.spec().name(), step, (nothing, failure) -> then.accept(failure));
    }

    private void deleteIfAsked(boolean nameIsLost) {
        if (nameIsLost) {
            throw new HintIOException(Errno.ENOENT)
                    .withReason("the name now leads to another file, which is not deleted");
        }
        if (file.spec().has(Mode.DELETE_ON_CLOSE)) {
            mount().finishChange(NameCall.DELETE, path(), () -> namespace().deleteFile(path()));
        }
    }

    /** Whether another file has the name now. Ask before the close. Blocks. */
    public boolean nameLeadsElsewhere() {
        try {
            FileInfo named = mount().finish(
                            NameCall.STAT,
                            path(),
                            () -> StaleNames.call(
                                    mount(),
                                    namespace(),
                                    path(),
                                    () -> namespace().statTarget(path())));
            return file.hasDescriptors()
                    && file.descriptors()
                            .buffered()
                            .identity()
                            .filter(own -> own.inode() != named.identity().inode())
                            .isPresent();
        } catch (RuntimeException leftToTheDelete) {
            return false;
        }
    }

    static void discard(Replacement replacement) {
        replacement
                .place()
                .location()
                .mount()
                .finishChange(NameCall.DELETE, replacement.temporary(), replacement::discard);
    }

    private Namespace namespace() {
        return file.spec().driver().namespace();
    }

    private Mount mount() {
        return file.spec().mount();
    }

    private Path path() {
        return file.spec().location().path();
    }
}
