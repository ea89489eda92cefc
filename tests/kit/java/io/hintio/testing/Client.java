package io.hintio.testing;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** One host of {@link Clients}: its mount of the directory, its own {@link HintIO}, and its rank in their group. */
public record Client(Path directory, HintIO io, Group group) {
    public int rank() {
        return group.rank();
    }

    public Path path(String name) {
        return directory.resolve(name);
    }

    /** Looks for the name in a way that lets the client remember the answer. */
    public boolean sees(String name) {
        return directory.isAbsolute()
                ? Files.exists(path(name))
                : io.stat(path(name)).onErrorComplete().block(Eventually.PATIENCE) != null;
    }

    /** Opens the file together with the other client. */
    public <T> Mono<T> together(String name, Modes mode, Info info, Function<ParallelFile, Mono<T>> work) {
        return io.withFile(group, path(name).toString(), mode, info, work);
    }

    /** Opens the file with no group. */
    public <T> Mono<T> alone(String name, Modes mode, Info info, Function<ParallelFile, Mono<T>> work) {
        return io.withFile(path(name).toString(), mode, info, work);
    }

    /** A lone handle. If the test leaves it open, it is aborted. */
    public ParallelFile open(String name, Modes mode, String... hints) {
        return io.open(path(name).toString(), mode, Info.of(hints)).block(Eventually.PATIENCE);
    }

    /** The whole file, through hintio. */
    public byte[] read(String name) {
        return Fixtures.joined(io.withFileMany(path(name).toString(), Mode.READ, ParallelFile::stream));
    }

    /** Writes at the start of the file, through hintio, and closes it. */
    public void write(String name, Modes mode, byte[] bytes) {
        alone(name, mode, Info.empty(), file -> file.write(0, ByteBuffer.wrap(bytes)))
                .block(Eventually.PATIENCE);
    }
}
