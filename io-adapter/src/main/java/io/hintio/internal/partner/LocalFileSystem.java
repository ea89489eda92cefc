package io.hintio.internal.partner;

import io.hintio.internal.mount.StandardFileSystem;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;

/**
 * The file system type of {@code local:} files. hintio never detects it from a volume: the user selects it, with the
 * prefix or with a setting.
 */
public final class LocalFileSystem implements FileSystemType {
    public static final String NAME = "local";
    static final String PREFIX = NAME + ":";

    @Override
    public String name() {
        return NAME;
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
    public long callCostBytes(Volume volume) {
        return new StandardFileSystem(NAME, priority(), defaultHints(), locksEveryAccess()).callCostBytes(volume);
    }
}
