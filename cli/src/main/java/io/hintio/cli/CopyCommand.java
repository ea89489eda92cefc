package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.cli.copy.Contents;
import io.hintio.cli.copy.TreeCopy;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Copies a file or a tree through the library. */
@Command(
        name = "copy",
        description = {
            "Copy a file or a tree through the library, under the site's hints.",
            "A file is replaced only by a whole, synced copy. If that fails or is interrupted, it stays as it was."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class CopyCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "SRC", description = "The file or directory to read.")
    private String source = "";

    @Parameters(index = "1", paramLabel = "DST", description = "The file or directory that becomes the copy.")
    private String target = "";

    @Option(
            names = {"-r", "--recursive"},
            description = "Make DST a copy of the directory SRC, with its links, permissions and times."
                    + " Files that have the same size and time there are not copied again.")
    private boolean recursive;

    @Mixin
    private HintOption hints = new HintOption();

    @Override
    public Integer call() {
        Optional<InheritedDescriptor> descriptor = InheritedDescriptor.named(target);
        try (HintIO io = HintIO.create()) {
            if (recursive && !sourceIsFile(io)) {
                return copyTree(io);
            }
            refuseCopyOntoItself(io);
            try (Progress progress = new Progress()) {
                Function<ParallelFile, Mono<Void>> copy = descriptor
                        .filter(out -> targetIsMounted(io))
                        .map(out -> toDescriptor(out, progress))
                        .orElseGet(() -> toFile(io, progress));
                Interruptible.await(io, io.withFile(source, Mode.READ, hints.info(), copy));
            }
            return ExitCode.OK;
        }
    }

    private int copyTree(HintIO io) {
        TreeReport report = new TreeReport(spec.commandLine().getErr());
        boolean finished;
        try (report) {
            finished = Interruptible.await(io, TreeCopy.run(io, source, target, hints.info(), report));
        }
        if (finished) {
            spec.commandLine().getOut().println(report.summary());
        }
        return report.hasFailures() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private Function<ParallelFile, Mono<Void>> toFile(HintIO io, Progress progress) {
        // A pipe or a device must get every byte. If holes were skipped, a device would keep its old bytes there, and a
        // pipe's reader would never get the zeros.
        boolean takesHoles = !isSpecialFile(io);
        return in -> io.withFile(
                target,
                Mode.WRITE.and(Mode.REPLACE),
                hints.info(),
                out -> progress.expect(in.size())
                        .then(
                                takesHoles
                                        ? Contents.copyKeepingHoles(in, out, progress::advance)
                                        : Contents.copyEveryByte(in, out, progress::advance)));
    }

    private static Function<ParallelFile, Mono<Void>> toDescriptor(InheritedDescriptor out, Progress progress) {
        return in -> progress.expect(in.size())
                .thenMany(in.stream())
                .publishOn(Schedulers.boundedElastic(), 2)
                .doOnNext(buffer -> {
                    progress.advance(buffer.remaining());
                    out.write(buffer);
                })
                .then();
    }

    private boolean isSpecialFile(HintIO io) {
        return lookAt(io, target)
                .filter(found -> found.kind() != FileInfo.Kind.FILE)
                .isPresent();
    }

    private boolean sourceIsFile(HintIO io) {
        return fileAt(io, source).isPresent();
    }

    private void refuseCopyOntoItself(HintIO io) {
        Optional<FileInfo.Identity> from = fileAt(io, source);
        if (from.isPresent() && from.equals(fileAt(io, target))) {
            throw new HintIOException(ErrorClass.ARG, source + " and " + target + " are the same file");
        }
    }

    /**
     * Whether the target is on mounted storage, the only place where {@code /dev/stdout} means a descriptor. On other
     * storage the resolved path keeps its prefix, and so is not absolute.
     */
    private boolean targetIsMounted(HintIO io) {
        return io.resolve(target)
                .map(Path::isAbsolute)
                .onErrorComplete()
                .blockOptional()
                .orElse(true);
    }

    private static Optional<FileInfo.Identity> fileAt(HintIO io, String name) {
        return lookAt(io, name)
                .filter(found -> found.kind() == FileInfo.Kind.FILE)
                .map(FileInfo::identity);
    }

    /** The name's attributes, or empty if the stat fails. The copy itself then reports what is wrong with the name. */
    private static Optional<FileInfo> lookAt(HintIO io, String name) {
        return io.stat(name).onErrorComplete().blockOptional();
    }
}
