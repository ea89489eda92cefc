package io.hintio.bridge.internal.lustre;

import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.Optional;

/** Lustre, whose clients keep their caches coherent without locks, and whose files have a stripe layout. */
public final class LustreFileSystem implements FileSystemType {
    private final Layouts layouts;

    /** For the ServiceLoader. */
    public LustreFileSystem() {
        this(new LibcCalls());
    }

    LustreFileSystem(SystemCalls calls) {
        layouts = new LustreLayouts(calls);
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

    @Override
    public Optional<Layouts> layouts() {
        return Optional.of(layouts);
    }
}
