package io.hintio.bench.everyday;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.vertx.FileReadStream;
import io.hintio.vertx.FileWriteStream;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Vert.x's stream interfaces, used from an event loop. */
abstract class VertxWay extends AsyncWay {
    final Vertx vertx = Vertx.vertx(new VertxOptions().setUseDaemonThread(true));

    /** Writes as much as the stream takes, and goes on when it has drained. */
    final Future<Long> fill(WriteStream<Buffer> out, long bytes) {
        Promise<Void> ended = Promise.promise();
        out.exceptionHandler(ended::tryFail);
        fill(out, bytes, ended);
        return ended.future().map(bytes);
    }

    private void fill(WriteStream<Buffer> out, long bytes, Promise<Void> ended) {
        long left = bytes;
        while (left > 0 && !out.writeQueueFull()) {
            int length = (int) Math.min(left, chunk.length);
            out.write(Buffer.buffer(length).appendBytes(chunk, 0, length));
            left -= length;
        }
        long rest = left;
        if (rest == 0) {
            out.drainHandler(null).end().onComplete(ended);
        } else {
            out.drainHandler(drained -> fill(out, rest, ended));
        }
    }

    static Future<Long> count(ReadStream<Buffer> in) {
        Promise<Long> ended = Promise.promise();
        AtomicLong bytes = new AtomicLong();
        in.exceptionHandler(ended::tryFail)
                .endHandler(end -> ended.complete(bytes.get()))
                .handler(buffer -> bytes.addAndGet(buffer.length()));
        return ended.future();
    }

    static Mono<Long> mono(Supplier<Future<Long>> work) {
        return Mono.fromCompletionStage(() -> work.get().toCompletionStage());
    }

    static final class OnHintio extends VertxWay {
        private final HintIO io = HintIO.create(vertx);

        @Override
        Mono<Long> write(Path path, long bytes) {
            return io.withFile(
                    path,
                    Mode.WRITE.and(Mode.CREATE),
                    file -> mono(() -> fill(FileWriteStream.of(vertx, file), bytes)));
        }

        @Override
        Mono<Long> read(Path path) {
            return io.withFile(path, Mode.READ, file -> mono(() -> count(FileReadStream.of(vertx, file))));
        }
    }

    /** With the larger buffers that anybody who cares for speed would set. */
    static final class OnAsyncFile extends VertxWay {
        private static final int READ_BYTES = 256 << 10;
        private static final int QUEUED_BYTES = 4 << 20;

        @Override
        Mono<Long> write(Path path, long bytes) {
            return mono(() -> vertx.fileSystem()
                    .open(path.toString(), new OpenOptions())
                    .compose(file -> fill(file.setWriteQueueMaxSize(QUEUED_BYTES), bytes)));
        }

        @Override
        Mono<Long> read(Path path) {
            return mono(() -> vertx.fileSystem()
                    .open(path.toString(), new OpenOptions().setWrite(false).setCreate(false))
                    .compose(file -> count(file.setReadBufferSize(READ_BYTES)).eventually(file::close)));
        }
    }
}
