package io.hintio.verify;

import static io.hintio.verify.Trial.require;
import static java.util.Objects.requireNonNull;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** All ranks reach for one name, or for the end of one file, at the same moment. */
record RaceTrials(Ranks ranks, HintIO io) {
    private static final int NAMES = 8;
    private static final int RECORDS = 10;

    void rename(int leader, Path name) {
        ranks.only(leader, () -> {
            Path draft = Trial.sibling(name, "draft");
            Handle.create(io, draft, new byte[1]);
            io.await(io.renameIfAbsent(draft, name));
            if (io.stats().mounts().stream().anyMatch(mount -> mount.nameCalls().getOrDefault("link", 0L) > 0)) {
                throw Ranks.Setback.refusal("the storage or the driver has no RENAME_NOREPLACE");
            }
        });
        race(name, io::renameIfAbsent);
    }

    void link(int leader, Path name) {
        ranks.only(leader, () -> {
            Path draft = Trial.sibling(name, "draft");
            Handle.create(io, draft, new byte[1]);
            try {
                io.await(io.createLink(name, draft));
            } catch (HintIOException failure) {
                if (Failures.is(failure, Errno.EPERM, Errno.EOPNOTSUPP, Errno.ENOSYS)) {
                    throw Ranks.Setback.refusal("the storage has no hard links");
                }
                throw failure;
            }
            if (requireNonNull(io.await(io.lstat(name))).kind() == FileInfo.Kind.LINK) {
                throw Ranks.Setback.refusal("the storage makes symbolic links in place of hard ones");
            }
        });
        race(name, (draft, target) -> io.createLink(target, draft));
    }

    private void race(Path name, BiFunction<Path, Path, Mono<Void>> publish) {
        ranks.all(() -> {
            for (int index = 0; index < NAMES; index++) {
                Handle.create(io, draft(name, index), new byte[1]);
            }
        });
        for (int index = 0; index < NAMES; index++) {
            Mono<Void> publication = publish.apply(draft(name, index), Trial.sibling(name, Integer.toString(index)));
            // The step before has just brought the ranks together.
            int winners = Collections.frequency(ranks.gather(() -> Boolean.toString(wins(publication))), "true");
            require(winners == 1, winners + " ranks won one name");
        }
    }

    private Path draft(Path name, int index) {
        return Trial.sibling(name, index + "-of-" + ranks.rank());
    }

    private boolean wins(Mono<Void> publication) {
        try {
            io.await(publication);
            return true;
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.EEXIST)) {
                return false;
            }
            throw failure;
        }
    }

    void append(int leader, Path name) {
        ranks.only(leader, () -> Handle.create(io, name, new byte[0]));
        try (Handle handle = Handle.onAll(ranks, io, name, Mode.WRITE.and(Mode.APPEND))) {
            ranks.all(() -> {
                for (int i = 0; i < RECORDS; i++) {
                    handle.file().write(0, ByteBuffer.allocate(Integer.BYTES).putInt(0, ranks.rank() + 1));
                    handle.file().flush();
                }
            });
        }
        ranks.all(() -> {
            int kept = countOwnRecords(name);
            require(kept == RECORDS, "found " + kept + " of its " + RECORDS + " records");
        });
    }

    private int countOwnRecords(Path name) {
        ByteBuffer all = ByteBuffer.allocate(Integer.BYTES * RECORDS * ranks.size());
        try (BlockingFile file = Handle.open(io, name, Mode.READ)) {
            io.await(file.file().read(0, all));
        }
        int count = 0;
        for (all.flip(); all.remaining() >= Integer.BYTES; ) {
            count += all.getInt() == ranks.rank() + 1 ? 1 : 0;
        }
        return count;
    }
}
