package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.devices.Device;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Carries out a {@link CopyRequest} on the device that holds the copy, for an owner in any process. */
final class CopyStore {
    private CopyStore() {}

    /** Carries out the request and gives its answer. {@code holder} must be a device of this host. */
    static ByteBuffer serve(Storage storage, Device holder, CopyRequest request) {
        ReservedDirectory reserved = new ReservedDirectory(storage, holder.directory());
        String owner = ownerName(request.owner(), holder);
        HeaderFile copy = reserved.copy(owner, request.name());
        long offset = CopyHeader.plainLength(owner, request.name()) + request.offset();
        ByteBuffer answer = ByteBuffer.allocate(0);
        boolean found = true;
        switch (request.step()) {
            case DESCRIBE -> {
                answer = copy.read().map(CopyHeader::encode).orElse(answer);
                found = answer.hasRemaining();
            }
            case READ -> {
                try (StoredFile file = storage.open(copy.path(), Mode.READ)) {
                    answer = file.read(offset, Digest.CHUNK_BYTES);
                }
            }
            case BEGIN -> {
                reserved.sweepWorkFiles();
                answer = UTF_8.encode(reserved.newWorkFile("copy").getFileName().toString());
            }
            case WRITE -> {
                try (StoredFile file = storage.open(reserved.workFile(request.draft()), Mode.WRITE)) {
                    file.writeData(offset, request.bytes());
                }
            }
            case FINISH ->
                finish(storage, reserved.workFile(request.draft()), owner, CopyHeader.decode(request.bytes()));
            case PUBLISH -> reserved.moveIn(reserved.workFile(request.draft()), copy.path());
            case DISCARD -> storage.discard(reserved.workFile(request.draft()));
            case MARK -> found = copy.mark(CopyState.of(request.bytes()));
            case RETIRE -> {
                found = storage.delete(copy.path());
                answer = ByteBuffer.allocate(found ? 1 : 0);
            }
        }
        if (!found) {
            // A drive that is not mounted may well have the copy.
            reserved.requireDevice();
        }
        return answer;
    }

    /**
     * The owner's name, under which the holder files its copies. If both devices are on one host, it leaves out the
     * host's name, so that the copies are still found after the host is renamed.
     */
    static String ownerName(Device owner, Device holder) {
        return (owner.host().matches(holder.host()) ? "" : owner.host().shortName()) + ":" + owner.directory();
    }

    private static void finish(Storage storage, Path draft, String owner, CopyHeader header) {
        ByteBuffer encoded = header.with(header.state(), owner).encode();
        try (StoredFile file = storage.open(draft, Mode.READ_WRITE)) {
            file.write(0, encoded);
            if (!file.holds(encoded.remaining(), header.digest())) {
                throw new HintIOException(ErrorClass.IO, "the new copy does not match its checksum");
            }
            file.syncAndClose();
        }
    }
}
