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
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** All ranks reach for one name, or for the end of one file, at the same moment. */
record RaceTrials(Ranks ranks, HintIO io) {
    /**
     * So many races run at once, which makes the ranks' calls meet even on busy hosts. Each has its own directory, since
     * a kernel changes a directory by one call at a time.
     */
    private static final int LANES = 16;

    private static final int RECORDS = 10;
    private static final String WON = "1";
    private static final String LOST = "0";

    void rename(int leader, Path name) {
        ranks.only(leader, () -> {
            Path draft = Trial.sibling(name, "draft");
            Handle.create(io, draft, new byte[1]);
            io.await(io.renameIfAbsent(draft, name));
            if (io.stats().mounts().stream().anyMatch(mount -> mount.nameCalls().getOrDefault("link", 0L) > 0)) {
                throw Ranks.Setback.refusal("the storage or the driver has no RENAME_NOREPLACE");
            }
        });
        race(leader, name, io::renameIfAbsent);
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
        race(leader, name, (draft, target) -> io.createLink(target, draft));
    }

    private void race(int leader, Path name, BiFunction<Path, Path, Mono<Void>> publish) {
        List<Path> targets = IntStream.range(0, LANES)
                .mapToObj(lane -> name.resolveSibling("lane-" + lane).resolve(name.getFileName()))
                .toList();
        ranks.only(
                leader,
                () -> targets.forEach(target -> io.await(io.createDirectories(requireNonNull(target.getParent())))));
        ranks.all(() -> targets.forEach(target -> Handle.create(io, draftOf(target), new byte[1])));
        List<String> results = ranks.gather(() -> requireNonNull(Flux.fromIterable(targets)
                .flatMapSequentialDelayError(
                        target -> publish.apply(draftOf(target), target)
                                .thenReturn(WON)
                                .onErrorReturn(failure -> Failures.is(failure, Errno.EEXIST), LOST),
                        LANES,
                        1)
                .onErrorMap(failures -> Exceptions.unwrapMultiple(failures).get(0))
                .collect(Collectors.joining())
                .block()));
        for (int lane = 0; lane < LANES; lane++) {
            int winners = 0;
            for (String won : results) {
                winners += won.startsWith(WON, lane) ? 1 : 0;
            }
            require(winners == 1, winners + " ranks won one name");
        }
    }

    private Path draftOf(Path target) {
        return Trial.sibling(target, "of-" + ranks.rank());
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
