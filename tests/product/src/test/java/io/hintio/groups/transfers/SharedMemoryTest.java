package io.hintio.groups.transfers;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.LeakCheck;
import io.hintio.testing.TcpGroups;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ranks of one host exchange through shared memory. Those over TCP map a real file, as separate processes do. */
class SharedMemoryTest {
    private static final Info TWO_PHASES = Info.of("collective_buffering", "true");

    @RegisterExtension
    final TcpGroups tcp = new TcpGroups();

    private final FaultyDriver driver = Job.driver("posix");
    private final List<Group> inProcess = new ArrayList<>();
    private HintIO io = driver.builder().build();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        driver.heal();
        tcp.close();
        inProcess.forEach(Group::close);
        LeakCheck.awaitIdle(io);
        io.close();
    }

    @ParameterizedTest
    @CsvSource({
        "aaaa, *:1, false",
        "aaaa, *:3, true",
        "aabbb, *:1, true",
        "abcabcab, *:1, false",
        "abaacc, *:2, false",
        "aabbcc, b:1, false",
        "abbab, *:*, true"
    })
    void anyViewsGiveWhatTheModelGives(String hosts, String aggregators, boolean overTcp) throws IOException {
        List<String> names = List.of(hosts.split(""));
        List<Group> groups = overTcp ? tcp.connect(names, Fixtures.settings()) : inProcess(names);
        Random random = new Random(Effort.SEED);
        for (int step = 0; step < Effort.of(12, 300); step++) {
            List<View> views = randomViews(random, groups.size());
            Info info = TWO_PHASES
                    .with("cb_config_list", aggregators)
                    .with("cb_buffer_size", 1000 + random.nextInt(random.nextBoolean() ? 9000 : 200_000))
                    .with("cb_block_size", random.nextInt(3) == 0 ? 5000 : 0)
                    .with("romio_ds_write", random.nextInt(4) == 0 ? "enable" : "disable");
            writeAndRead(groups, views::get, info, "step " + step + " with -Dseed=" + Effort.SEED);
        }
    }

    /** Blocks that tile the file, or else any strides and lists, which overlap and leave holes. */
    private static List<View> randomViews(Random random, int ranks) {
        boolean tiled = random.nextInt(3) == 0;
        IntFunction<View> tiles = Job.interleaved(ranks, 1 + random.nextInt(3000), 1 + random.nextInt(40));
        List<View> views = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            int block = 1 + random.nextInt(3000);
            View any = View.strided(random.nextInt(50_000), block, block + random.nextInt(9000), random.nextInt(30));
            View view = tiled ? tiles.apply(rank) : any;
            views.add(random.nextBoolean() ? view : View.of(view.ranges().toList()));
        }
        return views;
    }

    @Test
    void theMemoryHasNoNameAndOnlyItsOwnerMayOpenIt() throws IOException {
        List<Group> groups = tcp.connect(List.of("a", "a"), Fixtures.settings());
        writeAndRead(groups, Job.interleaved(2, 100, 500), TWO_PHASES, "first");
        List<Path> descriptors = sharedFiles();
        assertThat(descriptors).hasSize(1);
        Path name = Files.readSymbolicLink(descriptors.get(0));
        assertThat(name.toString()).endsWith(" (deleted)");
        assertThat(Files.getAttribute(descriptors.get(0), "unix:nlink")).isEqualTo(0);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptors.get(0))))
                .isEqualTo("rw-------");

        writeAndRead(groups, Job.interleaved(2, 100, 400), TWO_PHASES, "second");
        assertThat(Files.readSymbolicLink(sharedFiles().get(0)))
                .as("the memory of the next file")
                .isEqualTo(name);

        tcp.close();
        Eventually.until("the memory is freed", () -> sharedFiles().isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "/nowhere", "/proc"})
    void withoutSharedMemoryMessagesDoTheWork(String place) throws IOException {
        List<Group> groups = tcp.connect(List.of("a", "a", "b"), Fixtures.settings("HINTIO_SHARED_MEMORY", place));
        writeAndRead(groups, Job.interleaved(3, 100, 500), TWO_PHASES, place);
        assertThat(sharedFiles()).isEmpty();
    }

    @Test
    void oneHostWithoutSharedMemoryLeavesTheOthersTheirs() throws IOException {
        Function<String, List<String>> allGather = TcpGroups.allGather(4);
        List<Group> groups = tcp.join(
                4,
                rank -> Group.connect(
                        rank,
                        4,
                        allGather,
                        TcpGroups.onLoopback(Fixtures.settings(
                                "HINTIO_HOSTNAME",
                                "host" + rank / 2,
                                "HINTIO_SHARED_MEMORY",
                                rank == 2 ? "/nowhere" : "/dev/shm"))));
        writeAndRead(groups, Job.interleaved(4, 100, 500), TWO_PHASES, "mixed");
        assertThat(sharedFiles()).hasSize(1);
    }

    @Test
    void aTmpfsThatIsTooSmallIsLeftAlone(@TempDir Path mount) throws IOException {
        try (Tmpfs small = Tmpfs.mount(mount, 4 << 20)) {
            List<Group> groups = tcp.connect(
                    List.of("a", "a"),
                    Fixtures.settings("HINTIO_SHARED_MEMORY", small.path().toString()));
            writeAndRead(groups, Job.interleaved(2, 4096, 256), TWO_PHASES, "small");
            assertThat(sharedFiles()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"256m, 4194304, 9000000", "1m, 65536, 1048576"})
    void theMemoryCountsInTheBudgetAndShrinksWithIt(String budget, long least, long most) throws IOException {
        io.close();
        io = driver.builder("HINTIO_POOL_SIZE", budget).build();
        LongAccumulator lent = new LongAccumulator(Math::max, 0);
        driver.on(DriverCall.Kind.WRITE).run(call -> lent.accumulate(io.stats().lentBufferBytes()));
        writeAndRead(
                inProcess(List.of("a", "a")),
                Job.interleaved(2, 4096, 512),
                TWO_PHASES.with("cb_buffer_size", "2m"),
                budget);
        assertThat(lent.get()).isBetween(least, most);
    }

    @Test
    void afterAFailedWriteTheRetryIsWhole() throws IOException {
        driver.on(DriverCall.Kind.WRITE).nth(3).fail(Errno.EIO);
        List<Group> groups = tcp.connect(List.of("a", "a", "b", "b"), Fixtures.settings());
        IntFunction<View> views = Job.interleaved(4, 100, 500);
        Path path = directory.resolve("data");
        onAll(
                groups,
                path,
                TWO_PHASES.with("cb_buffer_size", "8k"),
                (rank, file) -> file.writeAll(views.apply(rank), ByteBuffer.wrap(Job.bytesOf(rank, views.apply(rank))))
                        .retry(1));
        assertThat(driver.calls(DriverCall.Kind.WRITE)).anyMatch(call -> call.failure() != null);
        assertThat(path).hasBinaryContent(Job.written(new byte[0], 4, views));
    }

    @Test
    void severalFilesOfOneGroupTransferAtOnce() {
        List<Group> groups = inProcess(List.of("a", "a", "b", "b"));
        IntFunction<View> views = Job.interleaved(4, 100, 500);
        Flux.range(0, 6)
                .flatMap(number -> all(
                        groups,
                        directory.resolve("f" + number),
                        TWO_PHASES.with("cb_buffer_size", "8k"),
                        (rank, file) -> file.writeAll(
                                views.apply(rank), ByteBuffer.wrap(Job.bytesOf(rank, views.apply(rank))))))
                .blockLast(Eventually.PATIENCE);
        for (int number = 0; number < 6; number++) {
            assertThat(directory.resolve("f" + number)).hasBinaryContent(Job.written(new byte[0], 4, views));
        }
    }

    @Test
    void thousandsOfRanksShareTwoHosts() throws IOException {
        List<Group> groups = inProcess(
                IntStream.range(0, 2048).mapToObj(rank -> "host" + rank % 2).toList());
        writeAndRead(groups, Job.interleaved(2048, 16, 4), TWO_PHASES.with("romio_no_indep_rw", "true"), "many");
    }

    /** Each rank then reads its neighbour's view, moved so that it may reach beyond the end of the file. */
    private void writeAndRead(List<Group> groups, IntFunction<View> views, Info info, String what) throws IOException {
        byte[] before = Fixtures.randomBytes(20_000, 1);
        Path path = Files.write(directory.resolve("data"), before);
        byte[] model = Job.written(before, groups.size(), views);
        onAll(groups, path, info, (rank, file) -> {
            byte[] bytes = Job.bytesOf(rank, views.apply(rank));
            View other = views.apply((rank + 1) % groups.size()).displacedBy(777);
            ByteBuffer target = rank % 3 == 0
                    ? ByteBuffer.allocate((int) other.size())
                    : ByteBuffer.allocateDirect((int) other.size());
            return file.writeAll(views.apply(rank), rank % 2 == 0 ? Fixtures.direct(bytes) : ByteBuffer.wrap(bytes))
                    .then(file.readAll(other, target))
                    .doOnNext(count -> assertThat(Arrays.mismatch(Fixtures.filled(target), Job.visible(model, other)))
                            .as(what)
                            .isEqualTo(-1));
        });
        assertThat(Arrays.mismatch(Files.readAllBytes(path), model)).as(what).isEqualTo(-1);
    }

    private void onAll(List<Group> groups, Path path, Info info, BiFunction<Integer, ParallelFile, Mono<Long>> work) {
        all(groups, path, info, work).block(Eventually.PATIENCE);
    }

    private Mono<Void> all(
            List<Group> groups, Path path, Info info, BiFunction<Integer, ParallelFile, Mono<Long>> work) {
        return Mono.whenDelayError(groups.stream()
                .map(group -> io.withFile(
                        group, path.toString(), READ_WRITE.and(CREATE), info, file -> work.apply(group.rank(), file)))
                .toList());
    }

    private List<Group> inProcess(List<String> hosts) {
        inProcess.addAll(Group.inProcess(hosts));
        return inProcess;
    }

    /** This process's descriptors of shared memory. */
    private static List<Path> sharedFiles() {
        List<Path> found = new ArrayList<>();
        for (String number : Path.of("/proc/self/fd").toFile().list()) {
            Path descriptor = Path.of("/proc/self/fd", number);
            try {
                if (Files.readSymbolicLink(descriptor).toString().matches(".*/hintio-\\p{XDigit}+( \\(deleted\\))?")) {
                    found.add(descriptor);
                }
            } catch (IOException closedMeanwhile) {
                continue;
            }
        }
        return found;
    }
}
