package io.hintio.core.internal.hints;

import io.hintio.core.Mode;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;

/** The condition under which a hint changes what a file does. */
@FunctionalInterface
interface Effect {
    /** Why the hint does nothing for this file; empty if it is applied. */
    Optional<String> unusedBecause(FileFacts file);

    default Effect and(Effect other) {
        return file -> unusedBecause(file).or(() -> other.unusedBecause(file));
    }

    /** Applied if either is; otherwise both reasons are given. */
    default Effect or(Effect other) {
        return file ->
                unusedBecause(file).flatMap(first -> other.unusedBecause(file).map(it -> first + ", and " + it));
    }

    static Effect always() {
        return file -> Optional.empty();
    }

    static Effect never(String reason) {
        return file -> Optional.of(reason);
    }

    static Effect reading() {
        return inMode("the file is not open for reading", Mode.READ, Mode.READ_WRITE);
    }

    static Effect onlyReading() {
        return inMode("the file is open for writing", Mode.READ);
    }

    static Effect writing() {
        return inMode("the file is not open for writing", Mode.WRITE, Mode.READ_WRITE);
    }

    static Effect creating() {
        return inMode("it acts only when the file is created", Mode.CREATE, Mode.REPLACE);
    }

    static Effect inGroup() {
        return when(file -> file.ranks() != 1, "the file is not open on a group of several ranks");
    }

    static Effect on(String fileSystem, String need) {
        return file -> {
            String volume = file.volumeType().isEmpty() ? file.fileSystem() : file.volumeType();
            return file.fileSystem().equals(fileSystem)
                    ? Optional.empty()
                    : Optional.of("it needs " + need + "; this file is on " + volume);
        };
    }

    private static Effect inMode(String otherwise, Mode... modes) {
        return when(file -> file.modes().isEmpty() || Arrays.stream(modes).anyMatch(file.modes()::contains), otherwise);
    }

    private static Effect when(Predicate<FileFacts> condition, String otherwise) {
        return file -> condition.test(file) ? Optional.empty() : Optional.of(otherwise);
    }
}
