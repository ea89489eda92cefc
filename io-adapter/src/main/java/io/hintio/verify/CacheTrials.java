package io.hintio.verify;

import static io.hintio.verify.Trial.require;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/** One rank changes what all have just looked at, and all look again. */
record CacheTrials(Ranks ranks, HintIO io) {
    private static final long MISSING = -1;
    private static final int PART = 1000;

    void names(int leader, Path name) {
        Path draft = Trial.sibling(name, "draft");
        expectSize(name, MISSING, "sees a file that nobody has made");
        ranks.only(leader, () -> Handle.create(io, name, new byte[1]));
        expectSize(name, 1, "missed a file that another host had made");
        ranks.only(leader, () -> {
            Handle.create(io, draft, new byte[2]);
            io.await(io.rename(draft, name));
        });
        expectSize(name, 2, "still saw a file that another host had replaced");
        ranks.only(leader, () -> io.await(io.delete(name)));
        expectSize(name, MISSING, "still saw a file that another host had deleted");
    }

    private void expectSize(Path name, long size, String otherwise) {
        ranks.all(() -> require(sizeOf(name) == size, otherwise));
    }

    private long sizeOf(Path name) {
        try {
            FileInfo found = io.await(io.lstat(name));
            return found == null ? MISSING : found.size();
        } catch (HintIOException failure) {
            if (failure.errorClass() == ErrorClass.NO_SUCH_FILE) {
                return MISSING;
            }
            throw failure;
        }
    }

    /** In mode UNIQUE_OPEN hintio neither locks nor refreshes, whatever the file system. */
    void bytes(int leader, Path name) {
        ranks.only(leader, () -> Handle.create(io, name, filled(PART, 1)));
        try (Handle handle = Handle.onAll(ranks, io, name, Mode.READ_WRITE.and(Mode.UNIQUE_OPEN))) {
            BlockingFile file = handle.file();
            expectBytes(file, PART, 1);
            change(leader, file, PART, 2);
            expectBytes(file, PART, 2);
            change(leader, file, 3 * PART, 3);
            expectBytes(file, 3 * PART, 3);
        }
    }

    private void change(int leader, BlockingFile file, int size, int value) {
        ranks.only(leader, () -> {
            file.write(0, ByteBuffer.wrap(filled(size, value)));
            file.sync();
        });
    }

    /** It reads the last part before it asks for the size, since asking may correct the client's cache. */
    private void expectBytes(BlockingFile file, int size, int value) {
        ranks.all(() -> {
            ByteBuffer last = ByteBuffer.allocate(PART);
            io.await(file.file().read(size - PART, last));
            require(Arrays.equals(last.array(), filled(PART, value)), "missed bytes that another host had synced");
            require(
                    Long.valueOf(size).equals(io.await(file.file().size())),
                    "missed a size that another host had synced");
        });
    }

    private static byte[] filled(int size, int value) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
