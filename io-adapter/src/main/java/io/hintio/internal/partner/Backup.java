package io.hintio.internal.partner;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Cleanup;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Makes a new copy of a file on each of its partners. The copies are first staged as drafts and published only later,
 * so that a full partner makes a replacement fail while the old file is still in place. The steps run one after
 * another, and are not cancelled.
 */
final class Backup {
    private final Primary primary;
    private final List<Partner> partners;
    private final Storage storage;
    private final List<Partner.Draft> drafts = new ArrayList<>();
    private final CRC32C crc = new CRC32C();
    private long length;
    private ByteBuffer access = ByteBuffer.allocate(0);
    private @Nullable Staged staged;

    private record Staged(CopyHeader header, FileVersion version) {}

    Backup(Primary primary, List<Partner> partners) {
        this.primary = primary;
        this.partners = partners;
        this.storage = primary.storage();
    }

    /** Leaves a synced draft on each partner. {@code content} is the primary, or the file about to replace it. */
    Mono<Void> stage(Path content, CopyState state) {
        return storage.stat(content)
                .filter(found -> found.kind() == FileInfo.Kind.FILE)
                .switchIfEmpty(Mono.error(() -> new HintIOException(
                        ErrorClass.BAD_FILE, "no partner copy can be made: " + content + " is gone or not a file")))
                .delayUntil(source -> SavedAccess.read(primary, content).doOnNext(saved -> access = saved.encode()))
                // The content is synced too. Otherwise a power loss could keep the new seal but lose the bytes whose
                // checksum it holds.
                .flatMap(source -> storage.withSyncedFile(
                        content,
                        Mode.READ,
                        file -> Flux.fromIterable(partners)
                                .concatMap(partner -> partner.begin(primary.name()))
                                .doOnNext(drafts::add)
                                .thenMany(Mono.defer(() -> sendChunk(file, source.size()))
                                        .repeat(() -> length < source.size()))
                                .then(Mono.defer(() -> finish(source, state)))));
    }

    /** Replaces each partner's copy with its draft, and then seals the primary. Does nothing if nothing was staged. */
    Mono<Void> publish() {
        return Mono.fromSupplier(() -> staged)
                .flatMap(copy -> eachDraft(Partner.Draft::publish).then(primary.seal(copy.header, copy.version)));
    }

    /** The work, followed by the removal of the drafts if it fails. */
    Mono<Void> discardedIfFailing(Mono<Void> work) {
        return Cleanup.onError(work, eachDraft(draft -> draft.discard().onErrorComplete()));
    }

    private Mono<Void> sendChunk(StoredFile file, long size) {
        long offset = length;
        int due = (int) Math.min(Digest.CHUNK_BYTES, size - offset);
        return file.read(offset, due).flatMap(chunk -> {
            if (chunk.remaining() < due) {
                throw new HintIOException(ErrorClass.IO, "the file shrank while its partner copy was being made");
            }
            crc.update(chunk.slice());
            length += due;
            return eachDraft(draft -> draft.write(CopyHeader.accessLength(access) + offset, chunk));
        });
    }

    private Mono<Void> finish(FileInfo source, CopyState state) {
        Digest digest = new Digest(length, (int) crc.getValue());
        CopyHeader header = new CopyHeader(state, digest, source.permissions() & 0777, "", primary.name(), access);
        staged = new Staged(header, FileVersion.of(source));
        return eachDraft(draft -> draft.finish(header));
    }

    private Mono<Void> eachDraft(Function<Partner.Draft, Mono<Void>> step) {
        return Flux.defer(() -> Flux.fromIterable(drafts)).concatMap(step).then();
    }
}
