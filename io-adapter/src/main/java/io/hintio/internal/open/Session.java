package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Caller;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open file together with what its sync and close mean beyond one descriptor. Layers above may wrap one. */
public interface Session {
    OpenFile file();

    /** Every hint, with what became of it on this file. */
    Hints hints();

    /** False on the ranks of a group that leave the printing of hints to rank 0. */
    default boolean printsHints() {
        return true;
    }

    /** Blocks. */
    default void sync() {
        file().calls().sync();
    }

    /** Sets who may use the temporary file of mode {@code FRESH}, and gives what could not be kept. */
    default List<String> setAccess(FileAttributes like, Caller caller) {
        throw new HintIOException(ErrorClass.AMODE, "it needs a file that was opened alone, in mode FRESH");
    }

    /**
     * Frees the descriptors whatever else fails. Blocks. Either this or {@link #closeLater} is called, once.
     *
     * @param commit false if the work was given up, so that a replacement must not take effect
     */
    void close(boolean commit);

    /** As {@link #close}, for a thread that must not wait. {@code then} gets the failure, or null, on any thread. */
    void closeLater(boolean commit, Consumer<@Nullable Throwable> then);
}
