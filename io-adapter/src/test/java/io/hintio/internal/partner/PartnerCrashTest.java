package io.hintio.internal.partner;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replaces OLD by NEW in another JVM, under strace. That shows the order of the calls that change storage, and can
 * send SIGKILL at any one of them. The child has one blocking thread, so its calls are the same in every run.
 */
@Slow
class PartnerCrashTest extends PairedDevices {
    private static final String CALLS = "/^(pwrite64|fsync|fdatasync|rename(at2?)?)$";
    private static final Pattern CALL = Pattern.compile("^\\d+ +(\\w+)\\(.*");

    private record Point(String call, int occurrence, String line) {}

    private String partnerCopy = "enable";

    @BeforeEach
    void leaveTheOldCopy() {
        Machine.requireStrace();
        write("local:a", REPLACE, COPY, OLD);
    }

    @Test
    void aKillAtAnyCallLeavesTheOldCopyOrTheNewOne() throws IOException {
        List<Point> points = traceWholeRun();
        int published = indexOf(points, "rename.*/copies/.*");
        List<Point> chosen = new ArrayList<>(points);
        Collections.shuffle(chosen, new Random(Effort.SEED));
        chosen = new ArrayList<>(chosen.subList(0, Math.min(chosen.size(), Effort.of(4, 1000))));
        chosen.addAll(points.subList(published, published + 2));

        for (Point point : chosen) {
            String where = "seed " + Effort.SEED + ", killed at " + point.line;
            write("local:a", REPLACE, COPY, OLD);
            Child.Result killed = replace("--inject=" + point.call + ":signal=KILL:when=" + point.occurrence);
            assertThat(killed.exitCode()).as(where).isEqualTo(137);

            if (Arrays.equals(Files.readAllBytes(own.resolve("a")), OLD)) {
                assertDamageIsMended(where);
            }
            byte[] survivor = read("local:a", COPY);
            assertThat(Arrays.equals(survivor, OLD) || Arrays.equals(survivor, NEW))
                    .as(where)
                    .isTrue();
            assertThat(own.resolve("a.damaged-1")).as(where).doesNotExist();
            wipe(own);
            assertThat(read("local:a", COPY)).as(where).isEqualTo(points.indexOf(point) > published ? NEW : OLD);
        }
        write("local:a", REPLACE, COPY, OLD);
        assertThat(reservedFiles(partner, "work"))
                .as("the drafts of dead processes")
                .isEmpty();
    }

    /** The seal is broken by then, and the old file is still in place. */
    @ParameterizedTest
    @ValueSource(strings = {"enable", "disable"})
    void aKillJustBeforeTheRenameLeavesTheOldFileProtected(String hint) throws IOException {
        partnerCopy = hint;
        killAtTheRename();
        write("local:other", REPLACE, COPY, NEW);
        assertDamageIsMended(hint);
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void aWriteInPlaceAfterAKilledReplacementIsKept() throws IOException {
        killAtTheRename();
        ParallelFile file = io.open("local:a", Mode.WRITE, COPY).block();
        file.write(0, ByteBuffer.wrap(NEW)).then(file.abort()).block();
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
        assertThat(reservedFiles(own, "work")).isEmpty();
    }

    private void killAtTheRename() {
        assertThat(replace("--inject=/^rename:signal=KILL:when=1").exitCode()).isEqualTo(137);
        assertThat(own.resolve("a")).hasBinaryContent(OLD);
    }

    private void assertDamageIsMended(String where) throws IOException {
        flipByte(own.resolve("a"), 0);
        assertThat(read("local:a", COPY)).as(where).isEqualTo(OLD);
        Files.delete(own.resolve("a.damaged-1"));
    }

    /** A kill keeps the page cache, so only this order shows what a power loss would leave. */
    @Test
    void eachStepIsSyncedBeforeTheNextDependsOnIt() throws IOException {
        List<Point> points = traceWholeRun();
        List<Integer> order = new ArrayList<>();
        for (String step : List.of(
                "pwrite64.*/own/\\.a\\..*",
                "fsync.*/partner/.hintio/work/copy.*",
                "pwrite64.*/own/.hintio/seals/.*",
                "fsync.*/own/.hintio/seals/.*",
                "pwrite64.*/partner/.hintio/copies/.*",
                "fsync.*/partner/.hintio/copies/.*",
                "rename.*/own/a\".*",
                "fsync.*/own>.*",
                "rename.*/copies/.*",
                "fsync.*/copies>.*",
                "fsync.*/work/seal.*",
                "rename.*/seals/.*",
                "fsync.*/seals>.*")) {
            // The open syncs the old copy too. The sync that matters is the one after its mark.
            int from = step.equals("fsync.*/partner/.hintio/copies/.*") ? order.get(order.size() - 1) : 0;
            order.add(from + indexOf(points.subList(from, points.size()), step));
        }
        assertThat(order).isSorted();
    }

    private List<Point> traceWholeRun() throws IOException {
        replace("--decode-fds=path").succeeded();
        Map<String, Integer> seen = new HashMap<>();
        List<Point> points = new ArrayList<>();
        for (String line : Files.readAllLines(trace())) {
            Matcher call = CALL.matcher(line);
            if (call.matches()) {
                points.add(new Point(call.group(1), seen.merge(call.group(1), 1, Integer::sum), line));
            }
        }
        return points;
    }

    private static int indexOf(List<Point> points, String pattern) {
        return points.indexOf(points.stream()
                .filter(point -> point.line.matches("\\d+ +" + pattern))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no call matches " + pattern + " in " + points)));
    }

    private Child.Result replace(String straceOption) {
        return ChildJvm.of(Writer.class)
                .launcher("strace", "-f", "--trace=" + CALLS, "-s", "0", "-o", trace().toString(), straceOption)
                .args(partnerCopy)
                .env(variables())
                .env("HINTIO_THREADS", "1")
                .run();
    }

    private Path trace() {
        return root.resolve("trace");
    }

    static final class Writer {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                io.withFile(
                                "local:a",
                                REPLACE,
                                Info.of("hintio_partner_copy", args[0]),
                                file -> file.write(0, ByteBuffer.wrap(NEW)))
                        .block();
            }
        }
    }
}
