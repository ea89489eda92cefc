package io.hintio.cli;

import com.sun.management.OperatingSystemMXBean;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;

/** {@code hintio bench interleaved}: the pattern, content, check and timing of {@code interleaved.c}. */
@Command(
        name = "interleaved",
        description = {
            "Write or read one shared file in which rank r of P owns every P-th block.",
            "Each 8-byte little-endian word holds its own offset, and a read checks that. The result is the median"
                    + " of five runs from open to close, without sync. Under mpiexec or srun, or with HINTIO_RENDEZVOUS,"
                    + " the ranks are the job's."
        })
final class InterleavedBenchCommand implements Callable<Integer> {
    private static final int IRREGULAR = 0;
    private static final int MAX_RANKS = 4096;
    private static final long MAX_MIB = 1L << 40;

    @Parameters(index = "0", paramLabel = "FILE", description = "The shared file. A write replaces it.")
    private String path = "";

    @Parameters(index = "1", paramLabel = "write|read", description = "The direction.")
    private String direction = "";

    @Parameters(index = "2", paramLabel = "independent|collective", description = "Each rank alone, or all together.")
    private String manner = "";

    @Parameters(
            index = "3",
            paramLabel = "BLOCK_BYTES",
            converter = BlockSize.class,
            description = "A multiple of 8, or irregular for a list of blocks of 8 to 400 bytes.")
    private int blockBytes;

    @Parameters(index = "4", paramLabel = "TOTAL_MIB", description = "For all ranks together, held in native memory.")
    private long totalMib;

    @Option(names = "--ranks", paramLabel = "N", description = "Ranks in this JVM, without a launcher (default: 1).")
    private @Nullable Integer ranks;

    @Mixin
    private TimedRuns runs = new TimedRuns();

    @Mixin
    private HintOption hints = new HintOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    private boolean writing;
    private boolean collective;
    private volatile String driver = "";

    static final class BlockSize implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return text.equals("irregular") ? IRREGULAR : new RandomBenchCommand.Size().convert(text);
        }
    }

    @Override
    public Integer call() {
        writing = runs.isFirst(direction, "write", "read");
        collective = runs.isFirst(manner, "collective", "independent");
        runs.require(blockBytes % Long.BYTES == 0, "BLOCK_BYTES is a multiple of 8");
        runs.require(totalMib >= 1 && totalMib <= MAX_MIB, "TOTAL_MIB is from 1 to " + MAX_MIB);
        runs.require(ranks == null || (ranks >= 1 && ranks <= MAX_RANKS), "--ranks is from 1 to " + MAX_RANKS);
        Info info = hints.info();
        try (Group world = Group.world()) {
            if (ranks == null || ranks == world.size()) {
                measure(List.of(world), info);
                return 0;
            }
            runs.require(world.size() == 1, "--ranks is " + ranks + ", but the launcher started " + world.size());
            List<Group> groups = Group.inProcess(ranks);
            try {
                measure(groups, info);
            } finally {
                onAll(groups, group -> group.closeAsync().onErrorComplete());
            }
            return 0;
        }
    }

    private void measure(List<Group> groups, Info info) {
        int size = groups.get(0).size();
        int meanBytes = blockBytes == IRREGULAR ? InterleavedBlocks.IRREGULAR_MEAN_BYTES : blockBytes;
        long blocksEach = (totalMib << 20) / meanBytes / size;
        long bytesEach = blocksEach * meanBytes;
        long fileBytes = 0;
        runs.require(bytesEach > 0, "TOTAL_MIB is less than one block for each of the " + size + " ranks");
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        runs.require(
                bytesEach * groups.size() < memory,
                "TOTAL_MIB needs more than this machine's " + (memory >> 20) + " MiB");
        List<InterleavedShare> shares = new ArrayList<>();
        double seconds;
        try (HintIO io = HintIO.create()) {
            for (Group group : groups) {
                InterleavedBlocks blocks = blockBytes == IRREGULAR
                        ? InterleavedBlocks.irregular(group, blocksEach)
                        : InterleavedBlocks.regular(group, blockBytes, blocksEach);
                shares.add(new InterleavedShare(group, blocks, writing));
                fileBytes = blocks.fileBytes();
            }
            seconds = runs.medianSeconds(() -> runOnce(io, groups, shares, info));
        } finally {
            shares.forEach(InterleavedShare::free);
        }
        if (groups.get(0).rank() == 0) {
            double rate = (double) fileBytes / (1 << 20) / seconds;
            spec.commandLine()
                    .getOut()
                    .println(String.format(
                            Locale.ROOT,
                            "%s driver, %d rank%s, %s blocks%n%.1f MiB/s",
                            driver,
                            size,
                            size == 1 ? "" : "s",
                            blockBytes == IRREGULAR ? "irregular" : blockBytes + "-byte",
                            rate));
        }
    }

    private double runOnce(HintIO io, List<Group> groups, List<InterleavedShare> shares, Info info) {
        shares.forEach(InterleavedShare::reset);
        if (writing && groups.get(0).rank() == 0) {
            TimedRuns.deleteIfRegular(io, path);
        }
        Modes mode = writing ? Mode.READ_WRITE.and(Mode.CREATE) : Mode.READ;
        onAll(groups, Group::barrier);
        long start = System.nanoTime();
        onAll(shares, share -> io.withFile(share.group(), path, mode, info, file -> transfer(file, share)));
        onAll(groups, Group::barrier);
        double seconds = (System.nanoTime() - start) / 1e9;
        shares.forEach(share -> share.check(path));
        // A rank that read wrong data does not arrive, so no rate is printed.
        onAll(groups, Group::barrier);
        return seconds;
    }

    private Mono<Long> transfer(ParallelFile file, InterleavedShare share) {
        if (driver.isEmpty()) {
            driver = file.hints().driver();
        }
        return share.transfer(file, collective);
    }

    /** Waits for every rank, since a cancel would break the group and hide the first error. */
    private static <T> void onAll(List<T> ranks, Function<T, Mono<?>> work) {
        List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());
        Mono.when(ranks.stream()
                        .map(rank -> work.apply(rank).doOnError(failures::add).onErrorComplete())
                        .toList())
                .block();
        if (!failures.isEmpty()) {
            throw Exceptions.propagate(failures.get(0));
        }
    }
}
