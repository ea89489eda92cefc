package io.hintio.testing;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.TRUNCATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import reactor.core.publisher.Mono;

/** A tree with links that lead out of it, on which every kind of call is tried. */
public final class LinkedTree {
    private LinkedTree() {}

    /** Makes the tree in {@code scratch}, which {@code io} knows as {@code named}. */
    public static void assertRefused(HintIO io, Path scratch, Path named) throws IOException {
        Path outside = Files.createDirectories(scratch.resolve("outside/empty")).getParent();
        Path precious = Files.writeString(outside.resolve("file"), "precious");
        Path inside = Files.createDirectories(scratch.resolve("top/sub"));
        Files.createFile(inside.resolve("own"));
        Files.createSymbolicLink(inside.resolve("way"), Path.of("../../outside"));
        Files.createSymbolicLink(inside.resolve("link"), Path.of("../../outside/file"));
        Path own = named.resolve("top/sub/own");
        Path way = own.resolveSibling("way");
        Path link = own.resolveSibling("link");
        Path behind = way.resolve("file");
        assertThat(io.stat(behind).block()).returns(8L, FileInfo::size);

        io.refuseLinksBelow(named.resolve("top")).block();

        List<Mono<?>> calls = List.of(
                io.withFile(link, READ, ParallelFile::size),
                io.withFile(link, WRITE.and(TRUNCATE), ParallelFile::size),
                io.withFile(link, WRITE.and(REPLACE), ParallelFile::size),
                io.stat(link),
                io.setPermissions(link, 0),
                io.list(way).then(),
                io.syncDirectory(way),
                io.withFile(behind, READ, ParallelFile::size),
                io.withFile(behind, WRITE.and(REPLACE), ParallelFile::size),
                io.withFile(way.resolve("new"), WRITE.and(CREATE), ParallelFile::size),
                io.lstat(behind),
                io.readLink(behind),
                io.setPermissions(behind, 0),
                io.setTimes(behind, Instant.EPOCH, Instant.EPOCH),
                io.setOwner(behind, "0", "0"),
                io.createDirectories(way.resolve("new/deep")),
                io.createSymbolicLink(way.resolve("new"), Path.of("file")),
                io.createLink(own.resolveSibling("hard"), behind),
                io.rename(own, behind),
                io.renameIfAbsent(behind, own.resolveSibling("taken")),
                io.delete(behind),
                io.deleteDirectory(way.resolve("empty")),
                io.deleteTree(way.resolve("empty")));
        for (int i = 0; i < calls.size(); i++) {
            assertThat(Fixtures.failureOf(calls.get(i)).errno().orElse(null))
                    .as("call %d", i)
                    .isIn(Errno.ELOOP, Errno.ENOTDIR);
        }

        assertThat(precious).hasContent("precious");
        assertThat(outside.toFile().list()).containsExactlyInAnyOrder("file", "empty");
        assertThat(io.walk(named.resolve("top"))
                        .map(FileInfo::path)
                        .collectList()
                        .block())
                .containsExactlyInAnyOrder(own.getParent(), own, way, link);
        io.deleteTree(own.getParent()).block();
        assertThat(io.stat(named.resolve("outside/file")).block()).returns(8L, FileInfo::size);
    }
}
