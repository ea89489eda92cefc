package io.hintio.cli.tune;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The workloads that spend their time on opening, listing and deleting files. Each gives the number of bytes that it
 * has listed or read, so that the trial can check it.
 */
record SmallFiles(HintIO io, String directory) {
    private static final int FILE_BYTES = 4 << 10;
    private static final int FILES = 16;
    private static final int AT_ONCE = 8;
    private static final int REOPENED_FILES = 4;
    private static final int OPENS = 64;

    static final long LISTED_BYTES = (long) FILES * FILE_BYTES;
    static final long REREAD_BYTES = (long) OPENS * FILE_BYTES;

    Mono<Long> createListAndDelete(Info hints) {
        return create(FILES, hints)
                .thenMany(io.list(directory))
                .map(FileInfo::size)
                .reduce(0L, Long::sum)
                .delayUntil(listed -> io.deleteTree(directory));
    }

    /** Creates new files for each trial, so that no trial gains from descriptors that an earlier one has kept open. */
    Mono<Void> prepareToReopen(Info hints) {
        return create(REOPENED_FILES, hints);
    }

    Mono<Long> reopen(Info hints) {
        ByteBuffer block = ByteBuffer.allocate(FILE_BYTES);
        return Flux.range(0, OPENS)
                .concatMap(open ->
                        io.withFile(name(open % REOPENED_FILES), Mode.READ, hints, file -> file.read(0, block.clear())))
                .reduce(0L, Long::sum);
    }

    /**
     * Deletes the files but not their directory. That may not be empty yet, because NFS and FUSE keep a deleted file
     * under a hidden name while its descriptor is open.
     */
    Mono<Void> deleteReopened() {
        return Flux.range(0, REOPENED_FILES)
                .flatMap(file -> io.delete(name(file)))
                .then();
    }

    private Mono<Void> create(int files, Info hints) {
        return io.createDirectory(directory, ScratchDirectory.OWNER_ONLY)
                .onErrorComplete(failure ->
                        failure instanceof HintIOException known && known.errorClass() == ErrorClass.FILE_EXISTS)
                .thenMany(Flux.range(0, files))
                .flatMap(
                        number -> io.withFile(
                                name(number),
                                Mode.WRITE.and(Mode.CREATE),
                                hints,
                                file -> file.write(0, ByteBuffer.allocate(FILE_BYTES))),
                        AT_ONCE)
                .then();
    }

    private String name(int file) {
        return directory + "/" + file;
    }
}
