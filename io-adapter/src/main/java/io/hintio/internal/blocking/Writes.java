package io.hintio.internal.blocking;

import io.hintio.core.Mode;
import io.hintio.internal.file.OpenFile;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes a blocking caller's bytes at once: at their offset or, in mode {@code APPEND}, at the end of the file. */
public final class Writes {
    private final OpenFile file;
    private final @Nullable Appender appender;
    private final AtomicLong appended = new AtomicLong();

    /** May block, to prepare the file for appending. */
    public Writes(OpenFile file) {
        this.file = file;
        this.appender = file.spec().has(Mode.APPEND) && !file.spec().has(Mode.READ) ? new Appender(file) : null;
    }

    boolean appends() {
        return appender != null;
    }

    /** Makes one write, and returns its count. */
    public int some(long offset, ByteBuffer source) {
        if (appender == null) {
            return file.calls().writeSome(offset, source);
        }
        int count = appender.append(appended.get(), source);
        appended.addAndGet(count);
        return count;
    }

    /** Writes all of the source. */
    public void all(long offset, ByteBuffer source) {
        if (appender == null) {
            file.calls().write(offset, source);
            return;
        }
        do {
            some(offset, source);
        } while (source.hasRemaining());
    }
}
