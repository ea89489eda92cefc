package io.hintio.bridge.internal.cephfs;

import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.Optional;

/** The prefix {@code cephfs:}. A mounted CephFS is the file system {@code ceph}, and is never taken for this one. */
public final class UnmountedCephFs implements FileSystemType {
    /** For the ServiceLoader. */
    public UnmountedCephFs() {}

    @Override
    public String name() {
        return CephFsDriver.NAME;
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public boolean recognises(Volume volume) {
        return false;
    }

    @Override
    public Optional<String> onlyDriver() {
        return Optional.of(CephFsDriver.NAME);
    }

    @Override
    public boolean driverSetsLayouts() {
        return true;
    }
}
