package io.hintio.cli.copy;

import io.hintio.BlockingFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies one regular file of a tree. The copy has its source's access before anybody else can reach it. The times are set last, so
 * the next run never takes a file whose copy was cut short for up to date.
 *
 * @param before what the source was like before its copy began
 */
record FileCopy(Name source, FileInfo before, Name target, Info hints, LongConsumer progress) {
    private static final int PRIVATE = 0600;
    private static final int ACCESS = 0777;

    private record Published(FileInfo original, List<String> lost) {}

    /** Makes the copy, in place of any regular file. Gives what it could not keep. */
    List<String> write() {
        Published copy = publish(PRIVATE, BlockingFile::setAccess);
        return Times.keep(copy.original, target, copy.lost);
    }

    /**
     * The same in a directory that nobody else can enter yet. Most files there get the right access just by being created
     * with their mode. So the first copy with each kind of access is examined, which spares the others those calls.
     *
     * @param rightAtCreation for each kind of access, whether this directory's new files have it
     */
    List<String> writeUnseen(Map<List<Object>, Boolean> rightAtCreation) {
        AtomicReference<@Nullable FileAttributes> toExamine = new AtomicReference<>();
        Published copy = publish(PRIVATE | (before.permissions() & ACCESS), (out, wanted) -> {
            Boolean right = rightAtCreation.get(kindOf(wanted));
            // A partner copy of a local: file records the access that the file has at its close.
            if (Boolean.FALSE.equals(right) || target.prefixed() || !isPlainAsBefore(wanted)) {
                return out.setAccess(wanted);
            }
            toExamine.set(right == null ? wanted : null);
            return List.of();
        });
        FileAttributes unproven = toExamine.get();
        return Times.keep(copy.original, target, unproven == null ? copy.lost : examine(unproven, rightAtCreation));
    }

    /** Storage that ignores modes has not hidden the directory either, so a copy that stays too open is removed. */
    private List<String> examine(FileAttributes wanted, Map<List<Object>, Boolean> rightAtCreation) {
        try {
            boolean right = wanted.sameAccessAs(target.attributes());
            rightAtCreation.put(kindOf(wanted), right);
            return right ? List.of() : target.setAccess(wanted);
        } catch (HintIOException failure) {
            Errors.attempt(() -> target.remove(before));
            throw failure;
        }
    }

    private static List<Object> kindOf(FileAttributes access) {
        return List.of(
                access.info().permissions(),
                access.info().owner(),
                access.info().group());
    }

    private boolean isPlainAsBefore(FileAttributes access) {
        return access.info().permissions() == before.permissions()
                && access.extended().isEmpty()
                && access.unreadable().isEmpty();
    }

    /** The open may restore a damaged file from its partner copy. Only a second open is then sure to read what is there. */
    private Published publish(int permissions, BiFunction<BlockingFile, FileAttributes, List<String>> admit) {
        FileInfo found;
        try (BlockingFile in = openSource()) {
            found = source.hasPartnerCopy(hints) ? source.lstat() : before;
            if (isUnchanged(before, found)) {
                return publish(in, before, permissions, admit);
            }
        }
        try (BlockingFile in = openSource()) {
            return publish(in, found, permissions, admit);
        }
    }

    private BlockingFile openSource() {
        return source.open(Mode.READ, Contents.forSource(hints));
    }

    /**
     * Copies the bytes, and lets {@code admit} act on the open copy. If the source has changed meanwhile, the copy may mix
     * old and new bytes, so this fails before the copy gets its name.
     *
     * @param original the source as it was before it was opened
     */
    private Published publish(
            BlockingFile in,
            FileInfo original,
            int permissions,
            BiFunction<BlockingFile, FileAttributes, List<String>> admit) {
        Info creating = hints.with("file_perm", "0" + Integer.toOctalString(permissions));
        BlockingFile out = target.open(Mode.WRITE.and(Mode.REPLACE, Mode.FRESH), creating);
        return Contents.committing(out, () -> {
            in.copyTo(out, progress);
            FileAttributes now = source.attributes();
            if (!isUnchanged(original, now.info())) {
                throw source.failure(ErrorClass.IO, "it changed while it was being copied");
            }
            return new Published(original, admit.apply(out, now));
        });
    }

    /**
     * Corrects the access to a copy whose content is up to date, and gives what it could not keep. It gives null, and does
     * nothing, if the copy has further names: they may be outside the target, as after {@code cp -al}.
     */
    @Nullable
    List<String> correct(FileAttributes copy, FileAttributes wanted) {
        boolean same = wanted.sameAccessAs(copy);
        if (same && wanted.unreadable().isEmpty()) {
            return List.of();
        }
        return same || copy.info().links() == 1 ? target.setAccess(wanted) : null;
    }

    private static boolean isUnchanged(FileInfo then, FileInfo now) {
        return now.kind() == then.kind()
                && now.size() == then.size()
                && now.modified().equals(then.modified());
    }
}
