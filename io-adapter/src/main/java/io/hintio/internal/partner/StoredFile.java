package io.hintio.internal.partner;

import io.hintio.internal.file.Controls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.OperationMono;
import io.hintio.internal.file.RangeOperation;
import io.hintio.internal.runtime.BufferMemory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import reactor.core.publisher.Mono;

/** A file that {@link Storage} has opened. */
record StoredFile(Path path, OpenFile file) {
    /** Reads {@code length} bytes, or fewer if the file ends first. */
    Mono<ByteBuffer> read(long offset, int length) {
        return Mono.defer(() -> readInto(offset, ByteBuffer.allocate(length)));
    }

    Mono<Void> write(long offset, ByteBuffer bytes) {
        Mono<Long> written = new OperationMono(
                file, "write", () -> RangeOperation.write(file, offset, BufferMemory.source(bytes.slice())));
        return Storage.about(path, written).then();
    }

    Mono<Long> size() {
        return Storage.about(path, Controls.size(file));
    }

    /**
     * The digest of everything from {@code start} on. It sums one chunk at a time, so that the event loop can do other
     * work in between.
     */
    Mono<Digest> digest(long start) {
        return size().flatMap(size -> {
            ByteBuffer chunk = ByteBuffer.allocate((int) Math.max(1, Math.min(Digest.CHUNK_BYTES, size - start)));
            CRC32C crc = new CRC32C();
            AtomicLong length = new AtomicLong();
            return Mono.defer(() -> readInto(start + length.get(), chunk.clear()))
                    .doOnNext(bytes -> {
                        length.addAndGet(bytes.remaining());
                        crc.update(bytes);
                    })
                    .repeat(() -> chunk.limit() == chunk.capacity())
                    .then(Mono.fromSupplier(() -> new Digest(length.get(), (int) crc.getValue())));
        });
    }

    private Mono<ByteBuffer> readInto(long offset, ByteBuffer buffer) {
        Mono<Long> read =
                new OperationMono(file, "read", () -> RangeOperation.read(file, offset, BufferMemory.target(buffer)));
        return Storage.about(path, read).map(count -> buffer.flip());
    }
}
