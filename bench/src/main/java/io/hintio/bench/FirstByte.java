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
import io.vertx.core.transport.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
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
                    case "blocking-floor" -> withLibc(path);
                    case "reactive-floor" -> WithVertxAndReactor.readOnTheRing(path);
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

    private static byte withLibc(String path) {
        byte[] first = new byte[1];
        int file = BareLibc.checked(BareLibc.open(path, BareLibc.READ_ONLY, 0));
        BareLibc.checked(BareLibc.read(file, first, 1));
        BareLibc.checked(BareLibc.close(file));
        return first[0];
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
            return read(Vertx.vertx(new VertxOptions().setUseDaemonThread(true)), path);
        }

        /** Also loads what hintio's drivers need: io_uring for the loops, and meanwhile the C library. */
        static byte readOnTheRing(String path) {
            CompletableFuture<Byte> libc = CompletableFuture.supplyAsync(() -> withLibc(path));
            Vertx vertx = Vertx.builder()
                    .with(new VertxOptions().setUseDaemonThread(true))
                    .withTransport(Transport.IO_URING)
                    .build();
            libc.join();
            return read(vertx, path);
        }

        private static byte read(Vertx vertx, String path) {
            Future<Buffer> first = vertx.fileSystem()
                    .open(path, new OpenOptions().setWrite(false).setCreate(false))
                    .compose(file -> file.read(Buffer.buffer(1), 0, 0, 1).eventually(file::close));
            return requireNonNull(
                            Mono.fromCompletionStage(first.toCompletionStage()).block())
                    .getByte(0);
        }
    }
}
