package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Mono;

/** Copies one file through the library. */
@Command(
        name = "copy",
        description = {
            "Copy a file through the library, under the site's hints.",
            "DST is replaced only by a whole, synced copy. If the copy fails or is interrupted, DST stays as it was."
        })
final class CopyCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "SRC", description = "The file to read.")
    private String source = "";

    @Parameters(index = "1", paramLabel = "DST", description = "The file to create or replace.")
    private String target = "";

    @Mixin
    private HintOption hints = new HintOption();

    @Override
    public void run() {
        Info info = hints.info();
        try (HintIO io = HintIO.create();
                Progress progress = new Progress()) {
            refuseCopyOntoItself(io);
            Mono<Long> copy = io.withFile(
                    source,
                    Mode.READ,
                    info,
                    in -> io.withFile(target, Mode.WRITE.and(Mode.REPLACE), info, out -> copy(in, out, progress)));
            Interruptible.await(io, copy);
        }
    }

    /** The source's pooled buffers go straight to the target, which is done with each when {@code onNext} returns. */
    private static Mono<Long> copy(ParallelFile in, ParallelFile out, Progress progress) {
        return progress.expect(in.size()).then(out.write(in.scan(buffer -> {
            progress.advance(buffer.remaining());
            return buffer;
        })));
    }

    private void refuseCopyOntoItself(HintIO io) {
        // A name that cannot be resolved is for its open to report.
        Optional<Path> from = io.resolve(source).onErrorComplete().blockOptional();
        Optional<Path> to = io.resolve(target).onErrorComplete().blockOptional();
        if (from.isPresent() && to.isPresent() && isSameFile(from.get(), to.get())) {
            throw new HintIOException(ErrorClass.ARG, source + " and " + target + " are the same file");
        }
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isRegularFile(one) && Files.isSameFile(one, other);
        } catch (IOException unreachable) {
            // Usually the target does not exist yet. Any other cause is for the open to report.
            return false;
        }
    }
}
