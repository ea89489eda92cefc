package io.hintio.bridge.internal.beegfs;

import io.hintio.bridge.internal.striping.LibcCalls;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.Optional;

/** BeeGFS, whose files are striped over storage targets in chunks. */
public final class BeegfsFileSystem implements FileSystemType {
    private final SystemCalls calls;

    /** For the ServiceLoader. */
    public BeegfsFileSystem() {
        this(new LibcCalls());
    }

    BeegfsFileSystem(SystemCalls calls) {
        this.calls = calls;
    }

    @Override
    public String name() {
        return "beegfs";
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
        return Optional.of(new BeegfsLayouts(calls));
    }
}
