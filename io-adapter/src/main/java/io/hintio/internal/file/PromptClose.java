package io.hintio.internal.file;

import io.hintio.internal.mount.Trait;
import io.hintio.spi.DriverFile;
import java.util.concurrent.ThreadLocalRandom;
import reactor.core.publisher.Mono;

/**
 * Keeps a client with the trait {@link Trait#CLOSES_LATE} from holding a file open after hintio has closed it. Linux's
 * SMB client closes at once any file on which a lock was asked for or given up (fs/smb/client/file.c, {@code
 * CIFS_INO_CLOSE_ON_LOCK}).
 */
public final class PromptClose {
    private PromptClose() {}

    /** It never fails: where the mount refuses locks, the file is merely closed late. */
    public static Mono<Void> demand(OpenFile file) {
        if (file.descriptors().buffered().kind() != DriverFile.Kind.REGULAR) {
            return Mono.empty();
        }
        long unusedByte = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2, Long.MAX_VALUE);
        return Controls.operation(file, Operation.Kind.FENCE, "open", done -> {
                    Outcome unlock = (ignored, refused) -> ControlCall.make(
                            file,
                            "unlock",
                            (driver, completion) -> driver.unlock(unusedByte, 1, completion),
                            (alsoIgnored, failure) -> done.ended(0, null));
                    if (file.spec().locking().offered()) {
                        // Giving up a lock that was never taken costs no round trip, and is in nobody's way.
                        unlock.ended(0, null);
                    } else {
                        boolean exclusive = !file.descriptors().readable();
                        ControlCall.make(
                                file,
                                "lock",
                                (driver, completion) -> driver.tryLock(unusedByte, 1, exclusive, completion),
                                unlock);
                    }
                })
                .then();
    }
}
