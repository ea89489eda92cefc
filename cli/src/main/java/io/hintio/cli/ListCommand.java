package io.hintio.cli;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** {@code hintio list}. The main thread prints, and the listing runs only as far ahead of it as a small queue allows. */
@Command(name = "list", description = "List a directory or a tree, one line for each entry, in no set order.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ListCommand implements Callable<Integer> {
    private static final int QUEUED_ENTRIES = 1024;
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

    private sealed interface Found {}

    private record Entry(FileInfo info) implements Found {}

    private record Unreadable(String message) implements Found {}

    @Override
    public Integer call() {
        int status = ExitCode.OK;
        try (HintIO io = HintIO.create();
                Stream<Found> all = find(io).toStream(QUEUED_ENTRIES)) {
            int topDepth = requireNonNull(io.resolve(path).block()).getNameCount();
            Path top = Path.of(path);
            for (Found found : (Iterable<Found>) all::iterator) {
                if (found instanceof Entry entry) {
                    Path full = entry.info.path();
                    int depth = full.getNameCount();
                    print(entry.info, depth > topDepth ? top.resolve(full.subpath(topDepth, depth)) : top);
                } else if (found instanceof Unreadable unreadable) {
                    spec.commandLine().getErr().println(unreadable.message);
                    status = ExitCode.SOFTWARE;
                }
            }
            flush();
        }
        return status;
    }

    /** Failures travel with the entries, so that those found before a failure are still printed. */
    private Flux<Found> find(HintIO io) {
        Sinks.Many<Found> skipped = Sinks.many().unicast().onBackpressureBuffer();
        Flux<FileInfo> entries =
                recursive ? io.walk(path, failure -> skipped.tryEmitNext(unreadable(failure))) : io.list(path);
        return entries.onErrorResume(ListCommand::isNoDirectory, failure -> io.lstat(path))
                .<Found>map(Entry::new)
                .onErrorResume(failure -> Flux.just(unreadable(failure)))
                .doOnComplete(skipped::tryEmitComplete)
                .mergeWith(skipped.asFlux());
    }

    private static Found unreadable(Throwable failure) {
        return new Unreadable(ErrorReport.line(failure));
    }

    /**
     * Whether the listing failed because the path is not a directory. A dangling link, with {@code ENOENT}, counts too.
     */
    private static boolean isNoDirectory(Throwable failure) {
        Optional<Errno> errno = failure instanceof HintIOException known ? known.errno() : Optional.empty();
        return errno.filter(found -> found == Errno.ENOTDIR || found == Errno.ENOENT)
                .isPresent();
    }

    private void print(FileInfo entry, Path shown) {
        unwritten.append(format().line(entry, shown)).append('\n');
        if (unwritten.length() >= BUFFERED_CHARACTERS || System.nanoTime() - flushedAtNanos > FLUSH_NANOS) {
            flush();
        }
    }

    private void flush() {
        out.write(ByteBuffer.wrap(unwritten.toString().getBytes(format().charset())));
        unwritten.setLength(0);
        flushedAtNanos = System.nanoTime();
    }

    private EntryFormat format() {
        return json ? EntryFormat.JSON : EntryFormat.TEXT;
    }
}
