package io.hintio.provider.internal;

import io.hintio.BlockingFile;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The files of this JVM's channels that have buffers under {@code hintio_buffering=enable}, which other calls of the
 * provider must empty. By default there are none.
 */
final class BufferedChannels {
    /** Each with the path that it was opened by. */
    private static final Map<BlockingFile, Path> OPEN = new ConcurrentHashMap<>();

    private BufferedChannels() {}

    static void add(BlockingFile file, ProviderPath path) {
        OPEN.put(file, absolute(path));
    }

    static void remove(BlockingFile file) {
        OPEN.remove(file);
    }

    static boolean exist() {
        return !OPEN.isEmpty();
    }

    /** Makes one file's channels write what they have gathered. Returns whether it has any with buffers. */
    static boolean flush(FileInfo.Identity identity) {
        return onFile(identity, BlockingFile::flush);
    }

    /** Makes one file's channels do without buffers from now on. */
    static void stop(FileInfo.Identity identity) {
        onFile(identity, BlockingFile::stopBuffering);
    }

    private static boolean onFile(FileInfo.Identity identity, Consumer<BlockingFile> call) {
        boolean any = false;
        for (BlockingFile file : OPEN.keySet()) {
            if (is(file, identity)) {
                quietly(file, call);
                any = true;
            }
        }
        return any;
    }

    /** Empties all buffers, since a lock on one file may guard any other. */
    static void emptyAll() {
        OPEN.keySet().forEach(file -> quietly(file, BlockingFile::dropBuffers));
    }

    /**
     * Writes all that is gathered, before a move or a link publishes the name, which may be a directory's.
     *
     * @throws IOException if a file that it would publish has lost bytes
     */
    static void flushBeforePublishing(ProviderPath name) throws IOException {
        if (!exist()) {
            return;
        }
        for (Map.Entry<BlockingFile, Path> open : OPEN.entrySet()) {
            try {
                open.getKey().flush();
            } catch (HintIOException failure) {
                FileInfo published = NameCalls.find(name, false);
                if (open.getValue().startsWith(absolute(name))
                        || (published != null && is(open.getKey(), published.identity()))) {
                    throw JdkExceptions.ofName(failure, name, null);
                }
            }
        }
    }

    private static Path absolute(ProviderPath path) {
        return path.plain().toAbsolutePath().normalize();
    }

    private static boolean is(BlockingFile file, FileInfo.Identity identity) {
        return file.identity().filter(identity::equals).isPresent();
    }

    private static void quietly(BlockingFile file, Consumer<BlockingFile> call) {
        try {
            call.accept(file);
        } catch (HintIOException theirs) {
            // The file remembers the failure, and its own channel reports it.
        }
    }
}
