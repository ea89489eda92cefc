package io.hintio.cli.copy;

import io.hintio.core.FileInfo;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes the target's directories ready to be filled, and afterwards gives them their sources' access and times. */
final class Directories {
    /** A new directory stays private until it is full, so that nobody else can look in, or put anything in the way. */
    static final int OWNER_ONLY = 0700;

    private static final int NOT_OWNER = 0077;

    private Directories() {}

    /**
     * Lets this user write to a directory that is there already. It also shuts out at once those whom the source's mode
     * shuts out, who could otherwise read the files as they arrive.
     */
    static Mono<Void> reopen(Name target, FileInfo old, FileInfo source) {
        int bits = source.permissions();
        int admitted = old.group().equals(source.group()) ? bits : (bits & bits >> 3 & 7) * 011;
        int interim = (old.permissions() & (admitted | ~NOT_OWNER)) | OWNER_ONLY;
        // A failure is ignored: another user's directory cannot be changed, but may be writable anyway.
        return interim == old.permissions()
                ? Mono.empty()
                : target.setPermissions(interim).onErrorComplete();
    }

    /**
     * This comes last, since each new entry changes the time and would inherit a default ACL, and the mode may forbid
     * new entries. Gives what could not be kept.
     */
    static Mono<List<String>> finish(Name source, FileInfo listed, Name target) {
        return Flux.concatDelayError(
                        Times.keep(listed, target, List.of()),
                        source.attributes().flatMap(target::setAccess))
                .flatMapIterable(lost -> lost)
                .collectList();
    }
}
