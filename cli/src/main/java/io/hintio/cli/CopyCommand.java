package io.hintio.cli;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.cli.copy.Contents;
import io.hintio.cli.copy.Errors;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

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
                return new TreeJob(io, spec.commandLine(), alone).copy(source, target, hints.info());
            }
            return Interruptible.call(() -> {
                // After a signal the JVM ends as soon as this returns, so the instance is closed first.
                try (io) {
                    copyFile(io, descriptor.filter(named -> targetIsMounted(io)));
                    return ExitCode.OK;
                }
            });
        } catch (CancellationException signalled) {
            // The JVM exits with the signal's status.
            return ExitCode.SOFTWARE;
        }
    }

    private void copyFile(HintIO io, Optional<InheritedDescriptor> descriptor) {
        Optional<FileInfo> from = lookAt(io, source);
        Optional<FileInfo> old = lookAt(io, target);
        if (fileIn(from).isPresent() && fileIn(from).equals(fileIn(old))) {
            throw new HintIOException(ErrorClass.ARG, source + " and " + target + " are the same file");
        }
        refuseDirectory(from, source, "copy it with --recursive");
        refuseDirectory(old, target, "end its name in a slash to copy into it");
        try (Progress progress = new Progress();
                BlockingFile in = BlockingFile.open(io, source, Mode.READ, Contents.forSource(hints.info()))) {
            if (descriptor.isPresent()) {
                progress.expect(in);
                Contents.interruptibly(() -> in.copyTo(descriptor.get()::write, progress::advance));
                return;
            }
            // The open may have restored a lost local: file.
            Info creating = withSourceMode(io, from.or(() -> lookAt(io, source)));
            io.blocking().withCleanup(target, () -> replaceTarget(io, in, creating, progress));
        }
    }

    private static void refuseDirectory(Optional<FileInfo> entry, String name, String advice) {
        if (entry.filter(found -> found.kind() == FileInfo.Kind.DIRECTORY).isPresent()) {
            String reason = new HintIOException(Errno.EISDIR).reason() + "; " + advice;
            throw new HintIOException(Errno.EISDIR.errorClass(), reason, Errno.EISDIR, null).during("open", name);
        }
    }

    private long replaceTarget(HintIO io, BlockingFile in, Info creating, Progress progress) {
        BlockingFile out = BlockingFile.open(io, target, Mode.WRITE.and(Mode.REPLACE), creating);
        return Contents.committing(
                out,
                () -> Contents.interruptibly(() -> {
                    progress.expect(in);
                    return in.copyTo(out, progress::advance);
                }));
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
        Path resolved = io.blocking().resolve(source);
        boolean prefixAlone = !source.replaceFirst("/+$", "").contains("/")
                && !resolved.equals(Path.of(source).toAbsolutePath());
        String name = prefixAlone ? last.substring(last.indexOf(':') + 1) : last;
        return name.equals(".") || name.equals("..") ? target : target + name;
    }

    /**
     * The hints for the copy. A new file gets the source's mode, less the umask. A {@code file_perm} on the command line
     * takes the place of that mode, and one from the site can only narrow it.
     */
    private Info withSourceMode(HintIO io, Optional<FileInfo> from) {
        Hint given = Errors.ifPossible(() -> io.blocking().hints(target, hints.info()))
                .flatMap(all -> all.get("file_perm"))
                .filter(hint -> hint.source() != Hint.Source.DEFAULT && hint.status() != Hint.Status.INVALID)
                .orElse(null);
        if (given != null && given.source() == Hint.Source.CALLER) {
            return hints.info();
        }
        int mode = from.map(FileInfo::permissions).orElse(PRIVATE)
                & (given == null ? ACCESS : Integer.parseInt(given.value(), 8));
        return hints.info().with("file_perm", "0" + Integer.toOctalString(mode));
    }

    private boolean sourceIsFile(HintIO io) {
        return fileIn(lookAt(io, source)).isPresent();
    }

    /**
     * Whether the target is on mounted storage, the only place where {@code /dev/stdout} means a descriptor. On other
     * storage the resolved path keeps its prefix, and so is not absolute.
     */
    private boolean targetIsMounted(HintIO io) {
        return Errors.ifPossible(() -> io.blocking().resolve(target))
                .map(Path::isAbsolute)
                .orElse(true);
    }

    private static Optional<FileInfo.Identity> fileIn(Optional<FileInfo> entry) {
        return entry.filter(found -> found.kind() == FileInfo.Kind.FILE).map(FileInfo::identity);
    }

    /** Empty if the call fails. The copy itself then reports what is wrong with the name. */
    private static Optional<FileInfo> lookAt(HintIO io, String name) {
        return Errors.ifPossible(() -> io.blocking().stat(name));
    }
}
