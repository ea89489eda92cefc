package io.hintio.hints;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.internal.hints.HintReview;
import io.hintio.core.internal.hints.HintSettings;
import io.hintio.core.internal.text.SmallFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * What is wrong with a hint file, and where ROMIO would read it differently.
 *
 * @param findings one for each line that there is something to say about, in the file's order
 */
public record HintFileCheck(List<Finding> findings) {
    /** How serious a finding is. */
    public enum Kind {
        /** hintio warns about the line. */
        BAD,
        /** hintio reads the line, but ROMIO ends up with another value. */
        DIFFERS,
        /** Nothing is wrong: a path line, or a key that ROMIO lacks. */
        NOTE
    }

    /**
     * One line's finding. Control characters are escaped.
     *
     * @param line the line's number, from 1
     * @param kind how serious it is
     * @param text the start of the line as it stands
     * @param messages what is the matter
     * @param replacement the lines to write instead; none for a note
     */
    public record Finding(int line, Kind kind, String text, List<String> messages, List<String> replacement) {}

    /** Copies the list. */
    public HintFileCheck {
        findings = List.copyOf(findings);
    }

    /**
     * Checks a file. This waits for storage, so it does not belong on an event loop.
     *
     * @throws HintIOException if the file is missing, unreadable, not a regular file or over 1 MiB
     */
    public static HintFileCheck of(Path file, Settings settings) {
        return new HintFileCheck(
                HintReview.of(file.toString(), read(file), settings.get(HintSettings.MAX_BUFFER)).stream()
                        .map(it -> new Finding(it.line(), kind(it), it.text(), it.messages(), it.replacement()))
                        .toList());
    }

    /** Whether there is nothing but notes. */
    public boolean isClean() {
        return findings.stream().allMatch(finding -> finding.kind() == Kind.NOTE);
    }

    private static Kind kind(HintReview review) {
        if (review.bad()) {
            return Kind.BAD;
        }
        return review.differs() ? Kind.DIFFERS : Kind.NOTE;
    }

    private static byte[] read(Path file) {
        try {
            return SmallFile.read(file);
        } catch (NoSuchFileException e) {
            throw failure(ErrorClass.NO_SUCH_FILE, file, e);
        } catch (AccessDeniedException e) {
            throw failure(ErrorClass.ACCESS, file, e);
        } catch (IOException e) {
            throw failure(ErrorClass.BAD_FILE, file, e);
        }
    }

    private static HintIOException failure(ErrorClass errorClass, Path file, IOException cause) {
        return new HintIOException(errorClass, SmallFile.reason(cause), null, cause).during("check", file.toString());
    }
}
