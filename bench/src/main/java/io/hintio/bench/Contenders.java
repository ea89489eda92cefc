package io.hintio.bench;

import static java.util.Objects.requireNonNull;

import io.hintio.bench.jmh.CostProfiler;
import io.hintio.bench.jmh.DataFiles;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The ways to run a trial: JMH, fio, the hintio command and the C program for ROMIO.
 *
 * @param local a directory on the local disk
 * @param slow a directory on slowfs
 * @param command the {@code hintio} launcher
 * @param interleaved {@code interleaved.c}, built with MPICH
 */
record Contenders(Path local, Path slow, Path command, Path interleaved) {
    private static final int SECONDS = 3;

    /**
     * Aligns fio's buffers to a page. On some processors, the kernel's large copies are several times slower with
     * unaligned buffers.
     */
    private static final String ALIGNED = "--iomem_align=4k";

    /** {@code parameters} are JMH's, as {@code name=value}. */
    Trial jmh(Path directory, Pace pace, Class<?> type, String method, String... parameters) {
        String name =
                String.join(" ", type.getSimpleName() + "." + method, String.join(" ", parameters), where(directory));
        return new Trial(name, () -> {
            ChainedOptionsBuilder options = new OptionsBuilder()
                    .include(type.getName() + "\\." + method + "$")
                    .forks(1)
                    .warmupIterations(1)
                    .warmupTime(TimeValue.milliseconds(pace.warmUpMillis))
                    .measurementIterations(pace.stretches)
                    .measurementTime(TimeValue.milliseconds(pace.stretchMillis))
                    .jvmArgs("-D" + DataFiles.DIRECTORY + "=" + directory)
                    .addProfiler(CostProfiler.class)
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT);
            for (String parameter : parameters) {
                String[] nameAndValue = parameter.split("=", 2);
                options.param(nameAndValue[0], nameAndValue[1]);
            }
            RunResult result = new Runner(options.build()).runSingle();
            return new Trial.Figures(
                    median(result.getPrimaryResult()),
                    secondary(result, CostProfiler.CPU),
                    secondary(result, "gc.alloc.rate.norm"),
                    secondary(result, CostProfiler.P99));
        });
    }

    private static double secondary(RunResult result, String label) {
        return median(requireNonNull(result.getSecondaryResults().get(label)));
    }

    private static double median(Result<?> stretches) {
        return stretches.getStatistics().getPercentile(50);
    }

    /** Random reads by fio, which submits up to {@code batch} reads at once. fio's own bookkeeping is turned down. */
    Trial fioRandom(boolean direct, int batch) {
        return new Trial(
                "fio random direct=" + direct + " batch=" + batch,
                () -> Trial.Figures.ofRate(fio(
                                DataFiles.big(local),
                                "--rw=randread",
                                "--bs=4k",
                                "--iodepth=32",
                                "--direct=" + (direct ? 1 : 0),
                                ALIGNED,
                                "--iodepth_batch_submit=" + batch,
                                "--iodepth_batch_complete_max=32",
                                "--norandommap",
                                "--randrepeat=0",
                                "--time_based",
                                "--ramp_time=1",
                                "--runtime=" + SECONDS)
                        .getJsonObject("read")
                        .getDouble("iops")));
    }

    /** A scan by fio, with the call size and depth that hintio uses under the default hints. */
    Trial fioScan() {
        return new Trial(
                "fio scan",
                () -> mibPerSecond(fio(
                                DataFiles.big(local),
                                "--rw=read",
                                "--bs=4m",
                                ALIGNED,
                                "--iodepth=4",
                                "--time_based",
                                "--ramp_time=1",
                                "--runtime=" + SECONDS)
                        .getJsonObject("read")));
    }

    /**
     * A write by fio, with the call size and depth that hintio uses under the default hints. It writes a new file and
     * does not sync. The first run only warms up.
     */
    Trial fioWrite() {
        return new Trial("fio write", () -> {
            Path file = local.resolve("written.dat");
            double[] rates = new double[Pace.ONE_BY_ONE.stretches];
            for (int run = -1; run < rates.length; run++) {
                JsonObject job = fio(
                        file,
                        "--rw=write",
                        "--bs=512k",
                        ALIGNED,
                        "--iodepth=8",
                        "--size=1g",
                        "--fallocate=none",
                        "--create_on_open=1");
                rates[Math.max(run, 0)] =
                        mibPerSecond(job.getJsonObject("write")).rate();
                Files.delete(file);
            }
            return Trial.Figures.ofRate(Row.median(rates));
        });
    }

    private static Trial.Figures mibPerSecond(JsonObject direction) {
        return Trial.Figures.ofRate(direction.getDouble("bw_bytes") / (1 << 20));
    }

    private static JsonObject fio(Path file, String... options) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(
                "fio",
                "--name=peer",
                "--ioengine=io_uring",
                "--invalidate=0",
                "--gtod_reduce=1",
                "--output-format=json",
                "--filename=" + file.toString().replace(":", "\\:")));
        Collections.addAll(words, options);
        return new JsonObject(Programs.output(words)).getJsonArray("jobs").getJsonObject(0);
    }

    Trial benchRandom(boolean direct) {
        return new Trial(
                "hintio bench random direct=" + direct,
                () -> lastFigure(
                        command.toString(),
                        "bench",
                        "random",
                        DataFiles.big(local).toString(),
                        "--hint",
                        "direct_read=" + direct));
    }

    /** A directory on slowfs with the kernel's caches. */
    Path slowCached() {
        return slow.resolveSibling("slow-cached");
    }

    /** What one rank of the interleaved job runs. */
    List<String> rankCommand(boolean hintio, Path file, Interleaving work) {
        List<String> words = new ArrayList<>(
                hintio ? List.of(command.toString(), "bench", "interleaved") : List.of(interleaved.toString()));
        Collections.addAll(words, file.toString(), work.direction(), work.access());
        Collections.addAll(words, work.block(), Integer.toString(work.mib()));
        work.hints().forEach(hint -> words.add(hintio ? "--hint=" + hint : hint));
        return words;
    }

    /** Times a whole run of {@link FirstByte} with one library. The rate is runs per second. */
    Trial firstByte(String library) {
        return new Trial("first byte " + library, () -> {
            String file = DataFiles.big(local).toString();
            long nanos = Programs.nanosToFirstOutput(List.of(
                    java(), "-cp", System.getProperty("java.class.path"), FirstByte.class.getName(), library, file));
            return Trial.Figures.ofRate(1e9 / nanos);
        });
    }

    /** On tmpfs, where the calls cost least. */
    Trial smallCalls(String way, int files) {
        return new Trial(
                "small calls, " + way + ", " + files + " files",
                () -> lastFigure(
                        java(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallCalls.class.getName(),
                        way,
                        "/dev/shm",
                        Integer.toString(files)));
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Times a whole run of the command, through the checkout's launcher. The rate is runs per second. */
    Trial smallCopy() {
        return new Trial("copy of a small file", () -> {
            Path source = Files.write(local.resolve("small"), new byte[4096]);
            Path target = local.resolve("small-copy");
            Files.deleteIfExists(target);
            long began = System.nanoTime();
            Programs.output(List.of(command.toString(), "copy", source.toString(), target.toString()));
            return Trial.Figures.ofRate(1e9 / (System.nanoTime() - began));
        });
    }

    private static Trial.Figures lastFigure(String... words) throws IOException, InterruptedException {
        return lastFigure(List.of(), words);
    }

    static Trial.Figures lastFigure(List<String> prefix, String... words) throws IOException, InterruptedException {
        List<String> lines = Programs.output(
                        Stream.concat(prefix.stream(), Stream.of(words)).toList())
                .lines()
                .toList();
        return Trial.Figures.ofRate(
                Double.parseDouble(lines.get(lines.size() - 1).split(" ", 2)[0]));
    }

    String where(Path directory) {
        if (directory.equals(slowCached())) {
            return "slowfs with caches";
        }
        return directory.equals(slow) ? "slowfs" : "disk";
    }

    /** The arguments of {@code interleaved.c}. */
    record Interleaving(String direction, String access, int blockBytes, int mib, List<String> hints) {
        /** Stands for blocks of 8 to 400 bytes. */
        static final int IRREGULAR = 0;

        String block() {
            return blockBytes == IRREGULAR ? "irregular" : Integer.toString(blockBytes);
        }

        /** The job that checks what this one has written. */
        Interleaving readBack() {
            return independent("read", blockBytes, mib);
        }

        static Interleaving collective(String direction, int blockBytes, int mib, String... hints) {
            return new Interleaving(direction, "collective", blockBytes, mib, List.of(hints));
        }

        static Interleaving independent(String direction, int blockBytes, int mib) {
            return new Interleaving(direction, "independent", blockBytes, mib, List.of());
        }
    }
}
