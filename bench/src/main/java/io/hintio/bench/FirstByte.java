package io.hintio.bench;

import static java.util.Objects.requireNonNull;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.OpenOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import reactor.core.publisher.Mono;

/**
 * A whole program that prints a file's first byte, so that its start can be timed. The code for each library is in a
 * class of its own. Otherwise the JVM would load classes of all the libraries when it verifies this one.
 */
public final class FirstByte {
    private FirstByte() {}

    public static void main(String[] arguments) throws IOException {
        String path = arguments[1];
        System.out.println(
                switch (arguments[0]) {
                    case "hintio" -> WithHintio.read(path);
                    case "blocking" -> WithBlockingFile.read(path);
                    case "vertx" -> WithVertxAndReactor.read(path);
                    default -> withJdk(path);
                });
    }

    private static byte withJdk(String path) throws IOException {
        ByteBuffer first = ByteBuffer.allocate(1);
        try (FileChannel channel = FileChannel.open(Path.of(path))) {
            channel.read(first);
        }
        return first.get(0);
    }

    private static final class WithHintio {
        static byte read(String path) {
            ByteBuffer first = ByteBuffer.allocate(1);
            HintIO.create()
                    .withFile(path, Mode.READ, file -> file.readFully(0, first))
                    .block();
            return first.get(0);
        }
    }

    private static final class WithBlockingFile {
        static byte read(String path) {
            ByteBuffer first = ByteBuffer.allocate(1);
            try (BlockingFile file = BlockingFile.open(HintIO.create(), path, Mode.READ, Info.empty())) {
                file.read(0, first);
            }
            return first.get(0);
        }
    }

    /** The same open, read and close, as one {@code Mono}. Daemon threads let the program end, as hintio's do. */
    private static final class WithVertxAndReactor {
        static byte read(String path) {
            Future<Buffer> first = Vertx.vertx(new VertxOptions().setUseDaemonThread(true))
                    .fileSystem()
                    .open(path, new OpenOptions().setWrite(false).setCreate(false))
                    .compose(file -> file.read(Buffer.buffer(1), 0, 0, 1).eventually(file::close));
            return requireNonNull(
                            Mono.fromCompletionStage(first.toCompletionStage()).block())
                    .getByte(0);
        }
    }
}
