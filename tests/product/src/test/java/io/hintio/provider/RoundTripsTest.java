package io.hintio.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts how often a program that keeps asking for a file's size makes a network client ask its server. */
class RoundTripsTest {
    private static final int QUESTIONS = 100;
    private static final int BYTES = 7;

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"automatic", "enable"})
    void aChannelTakesItsSizeFromTheClientsCache(String buffering) throws IOException {
        assertThat(forcedFetches("channel", buffering)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"locked channel", "file"})
    void whoeverMayMeetOtherWritersAsksTheServerEachTime(String asker) throws IOException {
        assertThat(forcedFetches(asker, "automatic")).isGreaterThanOrEqualTo(QUESTIONS);
    }

    private long forcedFetches(String asker, String buffering) throws IOException {
        Machine.requireStrace();
        Path trace = scratch.resolve("trace");
        try (SlowFs slow = SlowFs.mountCached(scratch, Duration.ZERO)) {
            Files.write(slow.backing().resolve("file"), new byte[BYTES]);
            String sum = ChildJvm.of(Asker.class)
                    .launcher("strace", "-f", "--seccomp-bpf", "-e", "trace=statx", "-o", trace.toString())
                    .args(asker, slow.resolve("file").toString())
                    .env("HINTIO_HINTS", "/*:hintio_buffering=" + buffering)
                    .run()
                    .succeeded()
                    .out();
            assertThat(sum.strip()).isEqualTo(Integer.toString(QUESTIONS * BYTES));
        }
        try (Stream<String> calls = Files.lines(trace)) {
            return calls.filter(call -> call.contains("AT_STATX_FORCE_SYNC")).count();
        }
    }

    static final class Asker {
        public static void main(String[] args) throws IOException {
            long sum = 0;
            try (HintIO io = HintIO.create()) {
                if (args[0].endsWith("channel")) {
                    try (FileChannel channel = FileChannel.open(HintPaths.wrap(Path.of(args[1]), io))) {
                        if (args[0].startsWith("locked")) {
                            channel.lock(0, Long.MAX_VALUE, true);
                        }
                        for (int i = 0; i < QUESTIONS; i++) {
                            sum += channel.size();
                        }
                    }
                } else {
                    try (BlockingFile file = BlockingFile.open(io, args[1], Mode.READ, Info.empty())) {
                        for (int i = 0; i < QUESTIONS; i++) {
                            sum += file.size();
                        }
                    }
                }
            }
            System.out.println(sum);
        }
    }
}
