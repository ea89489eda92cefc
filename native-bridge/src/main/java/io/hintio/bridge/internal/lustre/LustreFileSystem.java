package io.hintio.bridge.internal.lustre;

import io.hintio.bridge.internal.striping.LibcCalls;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.Optional;

/** Lustre, whose clients keep their caches coherent without locks, and whose files have a stripe layout. */
public final class LustreFileSystem implements FileSystemType {
    private final SystemCalls calls;

    /** For the ServiceLoader. */
    public LustreFileSystem() {
        this(new LibcCalls());
    }

    LustreFileSystem(SystemCalls calls) {
        this.calls = calls;
    }

    @Override
    public String name() {
        return "lustre";
    }

    @Override
    public int priority() {
        return 50;
    }

    @Override
    public boolean recognises(Volume volume) {
        return volume.type().equals(name());
    }

    /** Lustre's client takes direct transfers in whole pages, which may be 64 KiB. */
    @Override
    public int alignmentBytes(Volume volume) {
        return calls.pageBytes();
    }

    @Override
    public Optional<Layouts> layouts() {
        return Optional.of(new LustreLayouts(calls));
    }
}
