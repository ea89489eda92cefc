package io.hintio.bridge.internal.ceph;

import io.hintio.bridge.internal.striping.LibcCalls;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.Optional;

/** CephFS, mounted by the kernel's client or by ceph-fuse. A file is striped over objects. */
public final class CephFileSystem implements FileSystemType {
    private final SystemCalls calls;

    /** For the ServiceLoader. */
    public CephFileSystem() {
        this(new LibcCalls());
    }

    CephFileSystem(SystemCalls calls) {
        this.calls = calls;
    }

    @Override
    public String name() {
        return "ceph";
    }

    @Override
    public int priority() {
        return 50;
    }

    @Override
    public boolean recognises(Volume volume) {
        return volume.type().equals(name()) || volume.mountType().equals("fuse.ceph-fuse");
    }

    @Override
    public Optional<Layouts> layouts() {
        return Optional.of(new CephLayouts(calls));
    }
}
