package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.devices.Device;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The holder's end of a {@link CopyRequest}, the same whether the owner is in this process or on another host. */
final class CopyStore {
    private CopyStore() {}

    /** Carries out the request on a device of this host. Blocks. */
    static ByteBuffer serve(Device holder, CopyRequest request) throws IOException {
        ReservedDirectory shelf = new ReservedDirectory(holder.directory());
        shelf.requireDevice();
        String owner = ownerName(request.owner(), holder);
        Path copy = shelf.copy(owner, request.name());
        int start = CopyHeader.length(owner, request.name());
        ByteBuffer nothing = ByteBuffer.allocate(0);
        switch (request.step()) {
            case DESCRIBE -> {
                return CopyHeader.read(copy).map(CopyHeader::encode).orElse(nothing);
            }
            case READ -> {
                try (FileChannel file = FileChannel.open(copy)) {
                    return Disk.read(file, start + request.offset(), Digest.CHUNK_BYTES);
                }
            }
            case BEGIN -> {
                return UTF_8.encode(shelf.newWorkFile("copy").getFileName().toString());
            }
            case WRITE -> Disk.write(shelf.workFile(request.draft()), start + request.offset(), request.bytes());
            case FINISH -> finish(shelf.workFile(request.draft()), owner, CopyHeader.decode(request.bytes()));
            case PUBLISH -> Disk.rename(shelf.workFile(request.draft()), copy);
            case DISCARD -> ReservedDirectory.discard(shelf.workFile(request.draft()));
            case MARK -> {
                byte[] word = new byte[request.bytes().remaining()];
                request.bytes().slice().get(word);
                CopyHeader.mark(copy, CopyState.of(word));
            }
            case RETIRE -> {
                return ByteBuffer.allocate(Disk.delete(copy) ? 1 : 0);
            }
        }
        return nothing;
    }

    /** The name that copies are filed under. Within one host it does not depend on what the host is called today. */
    static String ownerName(Device owner, Device holder) {
        return (owner.host().matches(holder.host()) ? "" : owner.host().shortName()) + ":" + owner.directory();
    }

    private static void finish(Path draft, String owner, CopyHeader header) throws IOException {
        try (FileChannel file = FileChannel.open(draft, READ, WRITE)) {
            Disk.write(file, 0, header.with(header.state(), owner).encode());
            if (!Digest.of(file, CopyHeader.length(owner, header.name())).equals(header.digest())) {
                throw new HintIOException(ErrorClass.IO, "the new copy does not match its checksum");
            }
            file.force(true);
        }
    }
}
