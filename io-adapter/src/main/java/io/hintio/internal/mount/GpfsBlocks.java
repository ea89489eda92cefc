package io.hintio.internal.mount;

import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.spi.FileSystemType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** GPFS stripes every file in blocks of one size, so a file's layout can be read but not chosen. */
final class GpfsBlocks implements FileSystemType.Layouts {
    @Override
    public boolean create(Path path, int permissions, Info striping) {
        return false;
    }

    @Override
    public Info read(Path path) throws IOException {
        long blockBytes = Files.getFileStore(path).getBlockSize();
        return Info.empty().with(HintTable.HINTIO_BLOCK_SIZE.name(), Math.max(1, blockBytes));
    }
}
