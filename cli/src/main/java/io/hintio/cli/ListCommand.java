package io.hintio.cli;

import io.hintio.BlockingNames;
import io.hintio.HintIO;
import io.hintio.cli.copy.Prefixes;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hintio list}. It prints each entry as it is found. */
@Command(name = "list", description = "List a directory or a tree, one line for each entry, in no set order.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ListCommand implements Callable<Integer> {
    private static final int BUFFERED_CHARACTERS = 16 << 10;
    private static final long FLUSH_NANOS = 100_000_000;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "PATH", description = "A directory. Anything else is listed itself.")
    private String path;

    @Option(
            names = {"-r", "--recursive"},
            description = "List everything below PATH. No link below it is followed.")
    private boolean recursive;

    @Option(names = "--json", description = "Print one JSON object for each entry.")
    private boolean json;

    private final InheritedDescriptor out = InheritedDescriptor.standardOutput();
    private final StringBuilder unwritten = new StringBuilder();
    private long flushedAtNanos = System.nanoTime();
    private int status = ExitCode.OK;

    @Override
    public Integer call() {
        try (HintIO io = HintIO.create()) {
            int topDepth = io.blocking().resolve(path).getNameCount();
            Path top = Prefixes.directory(io, path);
            try {
                find(io.blocking(), entry -> {
                    int depth = entry.path().getNameCount();
                    print(
                            entry,
                            depth > topDepth ? top.resolve(entry.path().subpath(topDepth, depth)) : top,
                            targetOf(io.blocking(), entry));
                });
            } catch (HintIOException failure) {
                if (InheritedDescriptor.readerLeft(failure)) {
                    throw failure;
                }
                // The entries that were found before the failure are still printed.
                report(failure);
            }
            flush();
        }
        return status;
    }

    private void find(BlockingNames names, Consumer<FileInfo> each) {
        try {
            if (recursive) {
                names.walk(path, each, this::report);
            } else {
                names.list(path, each);
            }
        } catch (HintIOException failure) {
            if (!isNoDirectory(failure)) {
                throw failure;
            }
            each.accept(names.lstat(path));
        }
    }

    private void report(HintIOException failure) {
        spec.commandLine().getErr().println(ErrorReport.line(failure));
        status = ExitCode.SOFTWARE;
    }

    /**
     * Whether the listing failed because the path is not a directory. A dangling link, with {@code ENOENT}, counts too.
     */
    private static boolean isNoDirectory(HintIOException failure) {
        return failure.errno()
                .filter(found -> found == Errno.ENOTDIR || found == Errno.ENOENT)
                .isPresent();
    }

    private @Nullable Path targetOf(BlockingNames names, FileInfo entry) {
        try {
            return entry.kind() == FileInfo.Kind.LINK ? names.readLink(entry.path()) : null;
        } catch (HintIOException failure) {
            report(failure);
            return null;
        }
    }

    private void print(FileInfo entry, Path shown, @Nullable Path target) {
        unwritten.append(format().line(entry, shown, target)).append('\n');
        if (unwritten.length() >= BUFFERED_CHARACTERS || System.nanoTime() - flushedAtNanos > FLUSH_NANOS) {
            flush();
        }
    }

    private void flush() {
        byte[] bytes = unwritten.toString().getBytes(format().charset());
        unwritten.setLength(0);
        out.write(ByteBuffer.wrap(bytes));
        flushedAtNanos = System.nanoTime();
    }

    private EntryFormat format() {
        return json ? EntryFormat.JSON : EntryFormat.TEXT;
    }
}
