package io.hintio.internal.mount;

import io.hintio.core.Info;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.util.List;
import java.util.Optional;

/**
 * A file system that needs no code of its own, only default hints and a few flags. It serves the volumes whose type is
 * its name, except that {@code ufs} serves any volume.
 */
public record StandardFileSystem(String name, int priority, Info defaultHints, boolean locksEveryAccess)
        implements FileSystemType {
    private static final String ANY = "ufs";
    private static final String GPFS = "gpfs";

    public static final List<FileSystemType> ALL = List.of(
            new StandardFileSystem(ANY, 10, Info.empty(), false),
            new StandardFileSystem("xfs", 50, Info.empty(), false),
            new StandardFileSystem("nfs", 50, Info.empty(), true),
            new StandardFileSystem(
                    GPFS,
                    50,
                    Info.of("romio_cb_read", "enable", "romio_cb_write", "enable", "ind_wr_buffer_size", "4194304"),
                    false));

    private static final long LOCAL_CALL_COST_BYTES = 8 << 10;

    @Override
    public boolean recognises(Volume volume) {
        return name.equals(ANY) || name.equals(volume.type());
    }

    /** XFS runs direct writes side by side only if they cover whole blocks, which may be larger than a page. */
    @Override
    public int alignmentBytes(Volume volume) {
        int page = FileSystemType.super.alignmentBytes(volume);
        return name.equals("xfs") && recognises(volume) ? (int) Math.max(page, volume.blockSize()) : page;
    }

    @Override
    public Optional<Layouts> layouts() {
        return name.equals(GPFS) ? Optional.of(new GpfsBlocks()) : Optional.empty();
    }

    @Override
    public long callCostBytes(Volume volume) {
        return volume.isLocal() && !locksEveryAccess
                ? LOCAL_CALL_COST_BYTES
                : FileSystemType.super.callCostBytes(volume);
    }
}
