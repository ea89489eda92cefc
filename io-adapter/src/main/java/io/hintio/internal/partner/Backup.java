package io.hintio.internal.partner;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Cleanup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One new copy of a file on each of its partners. It is staged first and published afterwards, so that a partner that
 * is full fails a replacement before the old file is given up. Its steps run one after another, and are not cancelled.
 */
final class Backup {
    private final Primary primary;
    private final List<Partner> partners;
    private final BlockingPool pool;
    private final List<Partner.Draft> drafts = new ArrayList<>();
    private final CRC32C crc = new CRC32C();
    private long length;
    private @Nullable Staged staged;

    private record Source(FileChannel channel, FileVersion stamp, int permissions) {}

    private record Staged(CopyHeader header, FileVersion stamp) {}

    Backup(Primary primary, List<Partner> partners, BlockingPool pool) {
        this.primary = primary;
        this.partners = partners;
        this.pool = pool;
    }

    /** Leaves a synced draft on each partner. {@code content} is the primary, or the file about to replace it. */
    Mono<Void> stage(Path content, CopyState state) {
        return pool.call(() -> open(content)).flatMap(source -> {
            Mono<Void> sent = Flux.fromIterable(partners)
                    .concatMap(partner -> partner.begin(primary.name()))
                    .doOnNext(drafts::add)
                    .thenMany(sendChunk(source).repeat(() -> length < source.stamp.size()))
                    .then(Mono.defer(() -> finish(source, state)))
                    // A seal must not outlast the content that it vouches for.
                    .then(pool.run(() -> source.channel.force(true)));
            return Cleanup.always(sent, pool.run(source.channel::close));
        });
    }

    /** Makes the drafts the copies, and then seals the primary. Does nothing if nothing was staged. */
    Mono<Void> publish() {
        return Mono.fromSupplier(() -> staged)
                .flatMap(copy ->
                        eachDraft(Partner.Draft::publish).then(pool.run(() -> primary.seal(copy.header, copy.stamp))));
    }

    /** The work, followed by the removal of the drafts if it fails. */
    Mono<Void> discardedIfFailing(Mono<Void> work) {
        return Cleanup.onError(work, eachDraft(draft -> draft.discard().onErrorComplete()));
    }

    private static Source open(Path content) throws IOException {
        FileVersion stamp = FileVersion.of(content)
                .filter(FileVersion::regular)
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.BAD_FILE, "no partner copy can be made: " + content + " is gone or not a file"));
        int permissions = Disk.mode(content) & 0777;
        return new Source(FileChannel.open(content), stamp, permissions);
    }

    private Mono<Void> sendChunk(Source source) {
        return pool.call(() -> readChunk(source)).flatMap(chunk -> {
            long offset = length;
            length += chunk.remaining();
            return eachDraft(draft -> draft.write(offset, chunk));
        });
    }

    private ByteBuffer readChunk(Source source) throws IOException {
        int due = (int) Math.min(Digest.CHUNK_BYTES, source.stamp.size() - length);
        ByteBuffer chunk = Disk.read(source.channel, length, due);
        if (chunk.remaining() < due) {
            throw new HintIOException(ErrorClass.IO, "the file shrank while its partner copy was being made");
        }
        crc.update(chunk.slice());
        return chunk;
    }

    private Mono<Void> finish(Source source, CopyState state) {
        Digest digest = new Digest(length, (int) crc.getValue());
        CopyHeader header = new CopyHeader(state, digest, source.permissions, "", primary.name());
        staged = new Staged(header, source.stamp);
        return eachDraft(draft -> draft.finish(header));
    }

    private Mono<Void> eachDraft(Function<Partner.Draft, Mono<Void>> step) {
        return Flux.defer(() -> Flux.fromIterable(drafts)).concatMap(step).then();
    }
}
