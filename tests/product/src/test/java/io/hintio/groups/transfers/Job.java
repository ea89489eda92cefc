package io.hintio.groups.transfers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.Group;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/** Ranks in this JVM, each on a host of its own, on a driver that records its calls. */
final class Job implements AutoCloseable {
    final FaultyDriver driver;
    final HintIO io;
    IntFunction<String> hostOf = rank -> "host" + rank;
    private List<Group> groups = List.of();

    Job(FaultyDriver driver) {
        this(driver, driver.builder());
    }

    Job(FaultyDriver driver, HintIO.Builder builder) {
        this.driver = driver;
        this.io = builder.build();
    }

    /** Skips the test if the driver cannot work on this machine. */
    static FaultyDriver driver(String name) {
        try (HintIO io = FaultyDriver.over(name).builder().build()) {
            io.hints("any", Info.empty()).block();
        } catch (HintIOException refusal) {
            Machine.require(false, "the " + name + " driver (" + refusal.getMessage() + ")");
        }
        return FaultyDriver.over(name);
    }

    /** Opens the file on a new group, does each rank's work and closes it. Gives each rank's result. */
    <T> List<T> run(int ranks, Object path, Modes mode, Info info, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        return run(ranks, rank -> path, mode, info, work);
    }

    /** The same where the ranks have different names for the file. */
    <T> List<T> run(
            int ranks, IntFunction<?> pathOf, Modes mode, Info info, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        return outcomes(ranks, pathOf, mode, info, work).stream()
                .map(outcome -> {
                    if (outcome.isOnError()) {
                        throw new AssertionError("with " + info, outcome.getThrowable());
                    }
                    return outcome.get();
                })
                .toList();
    }

    /** As {@link #run}, for work that must fail on every rank. */
    <T> List<HintIOException> failures(
            int ranks, Object path, Modes mode, Info info, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        List<Signal<T>> outcomes = outcomes(ranks, rank -> path, mode, info, work);
        assertThat(outcomes).allMatch(Signal::isOnError);
        return outcomes.stream()
                .map(outcome -> (HintIOException) outcome.getThrowable())
                .toList();
    }

    private <T> List<Signal<T>> outcomes(
            int ranks, IntFunction<?> pathOf, Modes mode, Info info, BiFunction<Integer, ParallelFile, Mono<T>> work) {
        closeGroups();
        groups = Group.inProcess(IntStream.range(0, ranks).mapToObj(hostOf).toList());
        return Flux.fromIterable(groups)
                .flatMapSequential(group -> io.withFile(
                                group,
                                pathOf.apply(group.rank()).toString(),
                                mode,
                                info,
                                file -> work.apply(group.rank(), file))
                        .materialize())
                .collectList()
                .block(Eventually.PATIENCE.multipliedBy(4));
    }

    /** The ranges of the calls of one kind since the last time, by offset. */
    List<Range> takeCalls(DriverCall.Kind kind) {
        List<Range> ranges = driver.calls(kind).stream()
                .map(DriverCall::range)
                .sorted(Comparator.comparingLong(Range::offset))
                .toList();
        driver.forgetCalls();
        return ranges;
    }

    /** Rank r owns every {@code ranks}-th block. */
    static IntFunction<View> interleaved(int ranks, long blockBytes, long blocksEach) {
        return rank -> View.strided(rank * blockBytes, blockBytes, ranks * blockBytes, blocksEach);
    }

    /** The bytes that a rank writes. */
    static byte[] bytesOf(int rank, View view) {
        return Fixtures.randomBytes((int) view.size(), rank);
    }

    /** The model of a file after the ranks have written in turn. */
    static byte[] written(byte[] before, int ranks, IntFunction<View> views) {
        byte[] file = before.clone();
        for (int rank = 0; rank < ranks; rank++) {
            ByteBuffer source = ByteBuffer.wrap(bytesOf(rank, views.apply(rank)));
            for (Range range : views.apply(rank).ranges().toList()) {
                file = file.length < range.end() ? Arrays.copyOf(file, (int) range.end()) : file;
                source.get(file, (int) range.offset(), (int) range.length());
            }
        }
        return file;
    }

    /** The model of a read. */
    static byte[] visible(byte[] file, View view) {
        byte[] bytes = new byte[(int) Layout.of(view).bytesBefore(file.length)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = file[(int) view.fileOffset(i)];
        }
        return bytes;
    }

    static List<Range> ranges(long... offsetsAndLengths) {
        return IntStream.range(0, offsetsAndLengths.length / 2)
                .mapToObj(i -> new Range(offsetsAndLengths[2 * i], offsetsAndLengths[2 * i + 1]))
                .toList();
    }

    private void closeGroups() {
        Flux.fromIterable(groups)
                .flatMap(group -> group.closeAsync().onErrorComplete())
                .blockLast();
    }

    @Override
    public void close() {
        driver.heal();
        closeGroups();
        io.close();
        assertThat(driver.breaches()).isEmpty();
    }
}
