package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.devices.Device;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Carries out a {@link CopyRequest} on the device that holds the copy, for an owner in any process. */
final class CopyStore {
    private CopyStore() {}

    /** Carries out the request and gives its answer. {@code holder} must be a device of this host. */
    static Mono<ByteBuffer> serve(Storage storage, Device holder, CopyRequest request) {
        ReservedDirectory reserved = new ReservedDirectory(storage, holder.directory());
        return reserved.requireDevice()
                .then(Mono.defer(() -> answer(reserved, ownerName(request.owner(), holder), request)))
                .defaultIfEmpty(ByteBuffer.allocate(0));
    }

    /**
     * The owner's name, under which the holder files its copies. If both devices are on one host, it leaves out the
     * host's name, so that the copies are still found after the host is renamed.
     */
    static String ownerName(Device owner, Device holder) {
        return (owner.host().matches(holder.host()) ? "" : owner.host().shortName()) + ":" + owner.directory();
    }

    private static Mono<ByteBuffer> answer(ReservedDirectory reserved, String owner, CopyRequest request) {
        Storage storage = reserved.storage();
        HeaderFile copy = reserved.copy(owner, request.name());
        long offset = CopyHeader.plainLength(owner, request.name()) + request.offset();
        Supplier<Path> draft = () -> reserved.workFile(request.draft());
        return switch (request.step()) {
            case DESCRIBE -> copy.read().map(CopyHeader::encode);
            case READ -> storage.withFile(copy.path(), Mode.READ, file -> file.read(offset, Digest.CHUNK_BYTES));
            case BEGIN ->
                reserved.newWorkFile("copy")
                        .map(file -> UTF_8.encode(file.getFileName().toString()));
            case WRITE ->
                noAnswer(storage.withFile(draft.get(), Mode.WRITE, file -> file.write(offset, request.bytes())));
            case FINISH -> noAnswer(finish(storage, draft.get(), owner, CopyHeader.decode(request.bytes())));
            case PUBLISH -> noAnswer(storage.rename(draft.get(), copy.path()));
            case DISCARD -> noAnswer(storage.discard(draft.get()));
            case MARK -> noAnswer(copy.mark(CopyState.of(request.bytes())));
            case RETIRE -> storage.delete(copy.path()).map(existed -> ByteBuffer.allocate(existed ? 1 : 0));
        };
    }

    private static Mono<ByteBuffer> noAnswer(Mono<?> work) {
        return work.then(Mono.empty());
    }

    private static Mono<Digest> finish(Storage storage, Path draft, String owner, CopyHeader header) {
        ByteBuffer encoded = header.with(header.state(), owner).encode();
        return storage.withSyncedFile(
                draft,
                Mode.READ_WRITE,
                file -> file.write(0, encoded)
                        .then(file.digest(encoded.remaining()))
                        .filter(header.digest()::equals)
                        .switchIfEmpty(Mono.error(
                                () -> new HintIOException(ErrorClass.IO, "the new copy does not match its checksum"))));
    }
}
