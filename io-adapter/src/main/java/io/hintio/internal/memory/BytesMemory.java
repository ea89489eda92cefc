package io.hintio.internal.memory;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Platform;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.io.ReferenceOwner;
import org.jspecify.annotations.Nullable;

/** A stretch of Chronicle Bytes. The only engine class that loads Chronicle, whose first use is slow. */
public final class BytesMemory implements Memory {
    private final Bytes<?> owner;
    private final BytesStore<?, ?> store;
    private final ReferenceOwner loan = ReferenceOwner.temporary("hintio");
    private final long start;
    private final long length;
    private final LongConsumer setPosition;
    private final @Nullable Platform platform;

    private BytesMemory(
            Bytes<?> owner, long start, long length, LongConsumer setPosition, @Nullable Platform platform) {
        this.owner = owner;
        // Reserving the Bytes would not do: growing an elastic one frees its old store.
        this.store = requireNonNull(owner.bytesStore());
        this.start = start;
        this.length = length;
        this.setPosition = setPosition;
        this.platform = platform;
        store.reserve(loan);
    }

    /** The readable bytes, for a write. */
    public static Memory source(Bytes<?> bytes, @Nullable Platform platform) {
        try {
            if (bytes.isDirectMemory()
                    && bytes.readRemaining() > 0
                    && Loans.isPooled(bytes.addressForRead(bytes.readPosition()))) {
                throw Loans.takenBack();
            }
            return new BytesMemory(bytes, bytes.readPosition(), bytes.readRemaining(), bytes::readPosition, platform);
        } catch (IllegalStateException released) {
            throw unusable(released);
        }
    }

    /** Room for {@code length} bytes at the write position, for a read. An elastic Bytes is grown first. */
    public static Memory target(Bytes<?> bytes, long length, @Nullable Platform platform) {
        try {
            if (length < 0 || length > bytes.writeRemaining()) {
                throw new HintIOException(
                        ErrorClass.ARG,
                        "cannot read " + length + " bytes into Bytes with room for " + bytes.writeRemaining());
            }
            // Chronicle ties a Bytes to the thread that last used it, and the subscription may come from another
            // thread. So the check is reset before and after the Bytes is used here.
            bytes.singleThreadedCheckReset();
            bytes.ensureCapacity(bytes.writePosition() + length);
            bytes.singleThreadedCheckReset();
            return new BytesMemory(bytes, bytes.writePosition(), length, bytes::writePosition, platform);
        } catch (IllegalStateException released) {
            throw unusable(released);
        }
    }

    private static HintIOException unusable(RuntimeException cause) {
        return new HintIOException(ErrorClass.ARG, "the Bytes cannot be used: " + cause.getMessage(), null, cause);
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public @Nullable ByteBuffer window(long at, int maxLength) {
        int count = (int) Math.min(maxLength, length - at);
        if (store.isDirectMemory()) {
            return platform == null ? null : platform.wrap(store.addressForRead(start + at), count);
        }
        return store.underlyingObject() instanceof byte[] array
                ? ByteBuffer.wrap(array).slice((int) (start + at), count)
                : null;
    }

    @Override
    public void copyTo(long at, ByteBuffer target, int index, int count) {
        ByteBuffer window = window(at, count);
        if (window != null) {
            target.put(index, window, 0, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            target.put(index + i, store.readByte(start + at + i));
        }
    }

    @Override
    public void copyFrom(long at, ByteBuffer source, int index, int count) {
        ByteBuffer window = window(at, count);
        if (window != null) {
            window.put(0, source, index, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            store.writeByte(start + at + i, source.get(index + i));
        }
    }

    @Override
    public void advance(long count) {
        // Chronicle ties a Bytes to the thread that last used it. The first reset lets this loop use it, and the second
        // lets the caller's thread use it again.
        owner.singleThreadedCheckReset();
        setPosition.accept(start + count);
        owner.singleThreadedCheckReset();
    }

    @Override
    public void release() {
        store.release(loan);
    }
}
