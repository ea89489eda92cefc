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
    private static final int SECONDS = 2;

    /** Left unaligned, fio's buffers make the kernel's large copies several times slower on some processors. */
    private static final String ALIGNED = "--iomem_align=4k";

    /** Measures for half the warm-up, and at least a second. {@code parameters} are JMH's, as {@code name=value}. */
    Trial jmh(Path directory, int warmUpSeconds, Class<?> type, String method, String... parameters) {
        String name =
                String.join(" ", type.getSimpleName() + "." + method, String.join(" ", parameters), where(directory));
        return new Trial(name, () -> {
            ChainedOptionsBuilder options = new OptionsBuilder()
                    .include(type.getName() + "\\." + method + "$")
                    .forks(1)
                    .warmupIterations(1)
                    .warmupTime(TimeValue.seconds(warmUpSeconds))
                    .measurementIterations(1)
                    .measurementTime(TimeValue.milliseconds(Math.max(1000, 500 * warmUpSeconds)))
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
                    result.getPrimaryResult().getScore(),
                    secondary(result, CostProfiler.CPU),
                    secondary(result, "gc.alloc.rate.norm"),
                    secondary(result, CostProfiler.P99));
        });
    }

    private static double secondary(RunResult result, String label) {
        return requireNonNull(result.getSecondaryResults().get(label)).getScore();
    }

    /** With fio's own bookkeeping turned down, and its submissions batched as ours are. */
    Trial fioRandom(boolean direct) {
        return new Trial(
                "fio random direct=" + direct,
                () -> Trial.Figures.ofRate(fio(
                                DataFiles.big(local),
                                "--rw=randread",
                                "--bs=4k",
                                "--iodepth=32",
                                "--direct=" + (direct ? 1 : 0),
                                "--iodepth_batch_submit=32",
                                "--iodepth_batch_complete_max=32",
                                "--norandommap",
                                "--randrepeat=0",
                                "--time_based",
                                "--ramp_time=1",
                                "--runtime=" + SECONDS)
                        .getJsonObject("read")
                        .getDouble("iops")));
    }

    /** The call size and depth are those of a scan under the default hints. */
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

    /** The same for a write: a new file and no sync. The first of its runs warms up. */
    Trial fioWrite() {
        return new Trial("fio write", () -> {
            Path file = local.resolve("written.dat");
            double seconds = 0;
            int runs = 3;
            for (int run = 0; run <= runs; run++) {
                JsonObject job = fio(
                        file,
                        "--rw=write",
                        "--bs=512k",
                        ALIGNED,
                        "--iodepth=8",
                        "--size=1g",
                        "--fallocate=none",
                        "--create_on_open=1");
                seconds += run == 0
                        ? 0
                        : 1024 / mibPerSecond(job.getJsonObject("write")).rate();
                Files.delete(file);
            }
            return Trial.Figures.ofRate(runs * 1024 / seconds);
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
                        "--seconds",
                        "3",
                        "--hint",
                        "direct_read=" + direct));
    }

    /** Two ranks and 64 MiB. A read follows the write that makes its file. */
    Trial interleaved(
            boolean hintio, Path directory, String direction, String access, int blockBytes, List<String> hints) {
        String file = directory.resolve("interleaved.dat").toString();
        List<String> launch = List.of("mpiexec.mpich", "-n", "2");
        List<String> words = new ArrayList<>(launch);
        words.addAll(hintio ? List.of(command.toString(), "bench", "interleaved") : List.of(interleaved.toString()));
        Collections.addAll(words, file, direction, access, Integer.toString(blockBytes), "64");
        hints.forEach(hint -> words.add(hintio ? "--hint=" + hint : hint));
        String name = String.join(
                " ", hintio ? "hintio" : "ROMIO", access, direction, blockBytes + " " + hints, where(directory));
        return new Trial(name, () -> {
            if (direction.equals("read")) {
                lastFigure(launch, interleaved.toString(), file, "write", "collective", "1048576", "64");
            }
            return lastFigure(words);
        });
    }

    /** The rate is runs per second. */
    Trial firstByte(String library) {
        return new Trial("first byte " + library, () -> {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String file = DataFiles.big(local).toString();
            long nanos = Programs.nanosToFirstOutput(List.of(
                    java, "-cp", System.getProperty("java.class.path"), FirstByte.class.getName(), library, file));
            return Trial.Figures.ofRate(1e9 / nanos);
        });
    }

    private static Trial.Figures lastFigure(String... words) throws IOException, InterruptedException {
        return lastFigure(List.of(), words);
    }

    private static Trial.Figures lastFigure(List<String> prefix, String... words)
            throws IOException, InterruptedException {
        List<String> lines = Programs.output(
                        Stream.concat(prefix.stream(), Stream.of(words)).toList())
                .lines()
                .toList();
        return Trial.Figures.ofRate(
                Double.parseDouble(lines.get(lines.size() - 1).split(" ", 2)[0]));
    }

    private String where(Path directory) {
        return directory.equals(slow) ? "slowfs" : "disk";
    }
}
