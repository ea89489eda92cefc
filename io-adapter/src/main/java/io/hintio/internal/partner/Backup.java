package io.hintio.internal.partner;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.text.Logs;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new copy of a file on each of its partners. The copies are first staged as drafts and published only later,
 * so that a full partner makes a replacement fail while the old file is still in place.
 */
final class Backup {
    private final Primary primary;
    private final List<Partner> partners;
    private final Storage storage;
    private final List<Partner.Draft> drafts = new ArrayList<>();
    private @Nullable Staged staged;

    private record Staged(CopyHeader header, FileVersion version) {}

    Backup(Primary primary, List<Partner> partners) {
        this.primary = primary;
        this.partners = partners;
        this.storage = primary.storage();
    }

    /** Leaves a synced draft on each partner. {@code content} is the primary, or the file about to replace it. */
    void stage(Path content, CopyState state) {
        FileInfo source = storage.stat(content)
                .filter(found -> found.kind() == FileInfo.Kind.FILE)
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.BAD_FILE, "no partner copy can be made: " + content + " is gone or not a file"));
        ByteBuffer access = SavedAccess.read(primary, content).encode();
        try (StoredFile file = storage.open(content, Mode.READ)) {
            partners.forEach(partner -> drafts.add(partner.begin(primary.name())));
            Digest digest = send(file, source.size(), CopyHeader.accessLength(access));
            CopyHeader header = new CopyHeader(state, digest, source.permissions() & 0777, "", primary.name(), access);
            drafts.forEach(draft -> draft.finish(header));
            // The content is synced too. Otherwise a power loss could keep the new seal but lose the bytes whose
            // checksum it holds.
            file.syncAndClose();
            staged = new Staged(header, FileVersion.of(source));
        }
    }

    /** Replaces each partner's copy with its draft, and then seals the primary. Does nothing if nothing was staged. */
    void publish() {
        if (staged != null) {
            Staged copy = staged;
            drafts.forEach(Partner.Draft::publish);
            primary.seal(copy.header, copy.version);
        }
    }

    /** Removes the drafts after a failure, as far as the partners allow. */
    void discard() {
        for (Partner.Draft draft : drafts) {
            try {
                draft.discard();
            } catch (HintIOException failure) {
                Logs.of(Backup.class).debug("a draft of {} stays for now", primary.path(), failure);
            }
        }
    }

    private Digest send(StoredFile file, long size, int accessLength) {
        Digest sent = file.digest(
                0, size, (chunk, offset) -> drafts.forEach(draft -> draft.write(accessLength + offset, chunk)));
        if (sent.length() < size) {
            throw new HintIOException(ErrorClass.IO, "the file shrank while its partner copy was being made");
        }
        return sent;
    }
}
