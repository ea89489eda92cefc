package io.hintio.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import io.hintio.testing.Eventually;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** So many ranks in this JVM, each on a host of its own, that open files under these hints. */
public record Ranks(HintIO io, int count, Info info) {
    public Ranks(HintIO io, int count) {
        this(io, count, Info.empty());
    }

    public <T> List<T> run(Path path, Modes mode, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        return outcomes(path, mode, work).stream()
                .map(outcome -> {
                    if (outcome.isOnError()) {
                        throw new AssertionError(this + " failed", outcome.getThrowable());
                    }
                    return outcome.get();
                })
                .toList();
    }

    /** The error of work that must fail on every rank with one class. */
    public <T> HintIOException failure(Path path, Modes mode, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        List<Signal<T>> outcomes = outcomes(path, mode, work);
        assertThat(outcomes).allMatch(Signal::isOnError);
        HintIOException first = (HintIOException) outcomes.get(0).getThrowable();
        assertThat(outcomes)
                .map(outcome -> ((HintIOException) outcome.getThrowable()).errorClass())
                .containsOnly(first.errorClass());
        return first;
    }

    private <T> List<Signal<T>> outcomes(Path path, Modes mode, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        List<Group> groups = Group.inProcess(
                IntStream.range(0, count).mapToObj(rank -> "host" + rank).toList());
        try {
            return Flux.fromIterable(groups)
                    .flatMapSequential(group -> io.withFile(
                                    group, path, mode, info, file -> work.apply(group.rank(), file))
                            .materialize())
                    .collectList()
                    .block(Eventually.PATIENCE);
        } finally {
            groups.forEach(Group::close);
        }
    }
}
