package io.hintio.groups.calls;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Settings;
import io.hintio.group.Group;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** Ranks in this JVM that, like processes, each have their own {@link HintIO} and a driver that records its calls. */
final class Job implements AutoCloseable {
    record Rank(Group group, HintIO io, FaultyDriver driver) {
        int number() {
            return group.rank();
        }

        <T> Mono<T> with(Path path, Modes mode, Info info, Function<ParallelFile, Mono<T>> work) {
            return io.withFile(group, path.toString(), mode, info, work);
        }

        <T> Mono<T> with(Path path, Modes mode, Function<ParallelFile, Mono<T>> work) {
            return with(path, mode, Info.empty(), work);
        }
    }

    /** Makes a job's groups from its hosts. {@link FilesOverTcpTest} puts sockets between them. */
    static BiFunction<List<String>, Settings, List<Group>> connect = Group::inProcess;

    private final List<Rank> ranks;

    Job(int size) {
        this(Collections.nCopies(size, "node"), "5m", rank -> "posix", rank -> new String[0]);
    }

    Job(List<String> hosts, String timeout, IntFunction<String> driver, IntFunction<String[]> variables) {
        List<Group> groups = connect.apply(hosts, Fixtures.settings("HINTIO_GROUP_TIMEOUT", timeout));
        ranks = IntStream.range(0, hosts.size())
                .mapToObj(rank -> {
                    FaultyDriver recording = FaultyDriver.over(driver.apply(rank));
                    return new Rank(
                            groups.get(rank),
                            recording.builder(variables.apply(rank)).build(),
                            recording);
                })
                .toList();
    }

    static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.US_ASCII));
    }

    /** What a transfer put into a buffer of this size. */
    static Mono<String> read(int length, Function<ByteBuffer, Mono<Long>> transfer) {
        return Mono.defer(() -> {
            ByteBuffer target = ByteBuffer.allocate(length);
            return transfer.apply(target)
                    .map(count -> new String(target.array(), 0, count.intValue(), StandardCharsets.US_ASCII));
        });
    }

    static void assertFailed(Signal<?> outcome, ErrorClass errorClass, String text) {
        assertThat(outcome.getThrowable())
                .isInstanceOfSatisfying(
                        HintIOException.class,
                        error -> assertThat(error.errorClass()).as("%s", error).isEqualTo(errorClass))
                .hasMessageContaining(text);
    }

    Rank rank(int number) {
        return ranks.get(number);
    }

    List<Rank> ranks() {
        return ranks;
    }

    <T> List<Signal<T>> outcomes(Function<Rank, Mono<T>> work) {
        return Flux.fromIterable(ranks)
                .flatMapSequential(rank -> work.apply(rank).materialize())
                .collectList()
                .block(Eventually.PATIENCE);
    }

    <T> List<T> each(Function<Rank, Mono<T>> work) {
        List<Signal<T>> outcomes = outcomes(work);
        assertThat(outcomes).noneMatch(Signal::isOnError);
        return outcomes.stream().map(Signal::get).toList();
    }

    <T> List<T> onFile(Path path, Modes mode, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        return each(rank -> rank.with(path, mode, file -> work.apply(rank.number(), file)));
    }

    <T> void allFail(ErrorClass errorClass, String text, Function<Rank, Mono<T>> work) {
        assertThat(outcomes(work)).allSatisfy(outcome -> assertFailed(outcome, errorClass, text));
    }

    @Override
    public void close() {
        ranks.forEach(rank -> rank.io.close());
    }
}
