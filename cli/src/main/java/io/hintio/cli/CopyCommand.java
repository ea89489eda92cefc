package io.hintio.cli;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.cli.copy.Contents;
import io.hintio.cli.copy.TreeCopy;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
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
    private static final int PRIVATE = 0600;
    private static final int ACCESS = 0777;

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "SRC", description = "The file or directory to read.")
    private String source = "";

    @Parameters(
            index = "1",
            paramLabel = "DST",
            description =
                    "The file or directory that becomes the copy, or with a slash at its end the directory to put it in.")
    private String target = "";

    @Option(
            names = {"-r", "--recursive"},
            description =
                    "Make DST a copy of the directory SRC, with its links, owners, permissions, ACLs, extended attributes and times."
                            + " Files that have the same size and time there are not copied again.")
    private boolean recursive;

    @Option(
            names = "--alone",
            description = "Under a launcher, copy the whole tree in this process and wait for no other rank.")
    private boolean alone;

    @Mixin
    private HintOption hints = new HintOption();

    @Override
    public Integer call() {
        Optional<InheritedDescriptor> descriptor = InheritedDescriptor.named(target);
        try (HintIO io = HintIO.create()) {
            target = placeOfCopy(io);
            if (recursive && !sourceIsFile(io)) {
                return copyTree(io);
            }
            refuseCopyOntoItself(io);
            try (Progress progress = new Progress()) {
                Optional<InheritedDescriptor> out = descriptor.filter(named -> targetIsMounted(io));
                Mono<Void> copy = io.withFile(
                        source,
                        Mode.READ,
                        Contents.readAfresh(hints.info()),
                        out.map(named -> toDescriptor(named, progress)).orElseGet(() -> toFile(io, progress)));
                boolean intoDirectory =
                        lookAt(io, target).filter(CopyCommand::isDirectory).isPresent();
                Interruptible.await(io, out.isPresent() || intoDirectory ? copy : io.withCleanup(target, copy));
            }
            return ExitCode.OK;
        }
    }

    /**
     * A target with a slash at its end gets an entry with the source's name. Whether it exists must not matter, or the
     * run after a killed one, or a slower rank, would copy to another place.
     */
    private String placeOfCopy(HintIO io) {
        if (!target.endsWith("/")) {
            return target;
        }
        // Only hintio knows whether a colon ends a prefix or belongs to the name.
        String last = source.replaceFirst("/+$", "").replaceFirst("(?s).*/", "");
        Path resolved = requireNonNull(io.resolve(source).block());
        boolean prefixAlone = !source.replaceFirst("/+$", "").contains("/")
                && !resolved.equals(Path.of(source).toAbsolutePath());
        String name = prefixAlone ? last.substring(last.indexOf(':') + 1) : last;
        return name.equals(".") || name.equals("..") ? target : target + name;
    }

    private int copyTree(HintIO io) {
        TreeReport report = new TreeReport(spec.commandLine().getErr());
        AtomicBoolean speaks = new AtomicBoolean();
        try (report;
                Group job = joinJob()) {
            Interruptible.await(
                    io,
                    TreeCopy.run(io, job, source, target, hints.info(), report)
                            .delayUntil(report::addOthers)
                            .doOnNext(crew -> speaks.set(crew.isLeader())));
        }
        if (speaks.get()) {
            spec.commandLine().getOut().println(report.summary());
        }
        return report.hasFailures() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private Group joinJob() {
        try {
            return !alone && Group.worldHasOthers() ? Group.world() : Group.solo();
        } catch (HintIOException failure) {
            if (failure.errorClass() != ErrorClass.CONFIGURATION) {
                throw failure;
            }
            spec.commandLine().getErr().println(ErrorReport.line(failure) + "; so this process copies the whole tree");
            return Group.solo();
        }
    }

    /**
     * The hints for the copy. A new file gets the source's mode, less the umask. A {@code file_perm} on the command line
     * takes the place of that mode, and one from the site can only narrow it.
     */
    private Info withSourceMode(HintIO io) {
        Hint given = io.hints(target, hints.info())
                .onErrorComplete()
                .blockOptional()
                .flatMap(all -> all.get("file_perm"))
                .filter(hint -> hint.source() != Hint.Source.DEFAULT)
                .orElse(null);
        if (given != null && given.source() == Hint.Source.CALLER) {
            return hints.info();
        }
        int mode = lookAt(io, source).map(FileInfo::permissions).orElse(PRIVATE)
                & (given == null ? ACCESS : Integer.parseInt(given.value(), 8));
        return hints.info().with("file_perm", "0" + Integer.toOctalString(mode));
    }

    private Function<ParallelFile, Mono<Void>> toFile(HintIO io, Progress progress) {
        // A pipe or a device must get every byte. If holes were skipped, a device would keep its old bytes there, and a
        // pipe's reader would never get the zeros.
        boolean takesHoles = !isSpecialFile(io);
        Info creating = withSourceMode(io);
        return in -> io.withFile(
                target,
                Mode.WRITE.and(Mode.REPLACE),
                creating,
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

    private static boolean isDirectory(FileInfo entry) {
        return entry.kind() == FileInfo.Kind.DIRECTORY;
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
