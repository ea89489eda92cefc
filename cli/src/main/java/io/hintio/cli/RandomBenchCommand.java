package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;
import reactor.core.publisher.Mono;

/** {@code hintio bench random}. */
@Command(name = "random", description = "Read random blocks of a file from one event loop, after a warm-up.")
final class RandomBenchCommand implements Callable<Integer> {
    private static final int MAX_DEPTH = 4096;
    private static final long MAX_MEMORY_BYTES = 1 << 30;
    private static final double MAX_SECONDS = 86_400;
    private static final double MAX_WARM_UP_SECONDS = 4;

    @Parameters(paramLabel = "FILE", description = "An existing file of at least one block. It is only read.")
    private String path = "";

    @Option(
            names = "--block",
            paramLabel = "SIZE",
            converter = Size.class,
            description = "Bytes per read (default: 4k).")
    private int blockBytes = 4096;

    @Option(names = "--depth", paramLabel = "N", description = "Reads in flight (default: 32).")
    private int depth = 32;

    @Option(names = "--seconds", paramLabel = "S", description = "How long to measure (default: 4).")
    private double seconds = 4;

    @Mixin
    private HintOption hints = new HintOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        require(depth >= 1 && depth <= MAX_DEPTH, "--depth is from 1 to " + MAX_DEPTH);
        require(seconds > 0 && seconds <= MAX_SECONDS, "--seconds is above 0 and at most a day");
        require((long) depth * blockBytes <= MAX_MEMORY_BYTES, "--block times --depth is at most 1g");
        Settings settings = Settings.fromEnvironment().with("HINTIO_QUEUE_DEPTH", Integer.toString(depth));
        ByteBuffer memory = RandomReads.memoryFor(depth, blockBytes);
        try (HintIO io = HintIO.builder().settings(settings).build()) {
            spec.commandLine()
                    .getOut()
                    .println(io.withFile(path, Mode.READ, hints.info(), file -> measure(file, memory))
                            .block());
        }
        return 0;
    }

    private Mono<String> measure(ParallelFile file, ByteBuffer memory) {
        return file.size().flatMap(size -> {
            if (size < blockBytes) {
                String reason = "the file has " + size + " bytes, less than one block of " + blockBytes;
                return Mono.error(new HintIOException(ErrorClass.ARG, reason).during("read", path));
            }
            return new RandomReads(file, size, blockBytes)
                    .perSecond(memory, Math.min(seconds, MAX_WARM_UP_SECONDS), seconds)
                    .map(rate -> String.format(
                            Locale.ROOT,
                            "%s driver, %d-byte blocks, %d in flight, %.1f MiB/s%n%.0f IOPS",
                            file.hints().driver(),
                            blockBytes,
                            depth,
                            rate * blockBytes / (1 << 20),
                            rate));
        });
    }

    private void require(boolean holds, String rule) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), rule);
        }
    }

    /** Reads a size as the settings do. */
    static final class Size implements ITypeConverter<Integer> {
        private static final Setting<Long> SIZE =
                Setting.size("BLOCK", 1, 1, MAX_MEMORY_BYTES, "The bytes of a block.");

        @Override
        public Integer convert(String text) {
            try {
                return Settings.of(Map.of(SIZE.variable(), text)).get(SIZE).intValue();
            } catch (HintIOException invalid) {
                throw new TypeConversionException("expected a size from 1 to 1g, such as 4k, not '" + text + "'");
            }
        }
    }
}
