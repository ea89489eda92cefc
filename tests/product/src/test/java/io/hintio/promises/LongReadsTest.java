package io.hintio.promises;

import static io.hintio.testing.DriverCall.Kind.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads a large file from a server, into a buffer that has room to spare. */
@ParameterizedClass
@EnumSource
class LongReadsTest {
    private static final int MIB = 1 << 20;
    private static final int SPOT = 3 * MIB + 5;

    enum Way {
        BLOCKING_IN_SMALL_STEPS,
        BLOCKING,
        REACTIVE,
        VIEW
    }

    private final Way way;
    private final byte[] bytes = new byte[19 * MIB + 17];
    private final ByteBuffer target =
            ByteBuffer.allocate(bytes.length + 3 * MIB).limit(0);
    private final FaultyDriver driver = FaultyDriver.over("posix");
    private SlowFs slow;
    private HintIO io;

    LongReadsTest(Way way) {
        this.way = way;
    }

    @BeforeEach
    void mount(@TempDir Path directory) throws IOException {
        new Random(1).nextBytes(bytes);
        slow = SlowFs.mount(directory, Duration.ZERO);
        Files.write(slow.backing().resolve("file"), bytes);
        io = driver.builder().build();
    }

    @AfterEach
    void unmount() {
        driver.heal();
        io.close();
        slow.close();
    }

    @Test
    void severalCallsAreInFlight() {
        Fault held = driver.on(READ).where(call -> call.offset() > MIB).hold();
        CompletableFuture<Void> reading = CompletableFuture.runAsync(() -> readAll(Info.empty()));

        held.awaitHits(4).release();

        reading.join();
        assertThat(received()).isEqualTo(bytes);
    }

    @Test
    void aSizeFromAHintIsKeptTo() {
        readAll(Info.of("ind_rd_buffer_size", "4M"));

        assertThat(driver.calls(READ)).anyMatch(call -> call.length() == 4 * MIB);
        assertThat(received()).isEqualTo(bytes);
    }

    @Test
    void aReadThatTakesALockStaysWhole() {
        readAll("nfs:", Info.empty());

        assertThat(driver.calls(READ)).anyMatch(call -> call.length() > MIB);
        assertThat(received()).isEqualTo(bytes);
    }

    @Test
    void aPartThatEndsEarlyLeavesNoGap() {
        driver.on(READ).where(call -> covers(call, SPOT)).times(1).answer(call -> 0L);

        readAll(Info.empty());

        assertThat(received()).isEqualTo(bytes);
    }

    @Test
    void aPartThatKeepsFailingIsReportedAndNothingBeyondItIsPassedOn() {
        driver.on(READ).where(call -> covers(call, SPOT)).fail(Errno.EIO);

        assertThatThrownBy(() -> readAll(Info.empty())).hasMessageContaining("EIO");

        assertThat(target.position()).isLessThanOrEqualTo(SPOT);
        assertThat(received()).isEqualTo(Arrays.copyOf(bytes, target.position()));
    }

    private static boolean covers(DriverCall call, long offset) {
        return call.offset() <= offset && offset < call.offset() + call.length();
    }

    private void readAll(Info hints) {
        readAll("", hints);
    }

    private void readAll(String prefix, Info hints) {
        try (BlockingFile file = BlockingFile.open(io, prefix + slow.resolve("file"), Mode.READ, hints)) {
            long count;
            do {
                int at = target.position();
                count = readSome(file, at, target.limit(target.capacity()));
            } while (count > 0);
        }
    }

    private long readSome(BlockingFile file, int at, ByteBuffer room) {
        return switch (way) {
            case BLOCKING_IN_SMALL_STEPS -> file.read(at, room.limit(at + 6000));
            case BLOCKING -> file.read(at, room);
            case REACTIVE -> file.file().read(at, room).block();
            case VIEW ->
                file.file()
                        .read(View.of(List.of(new Range(at, room.remaining()))), room)
                        .block();
        };
    }

    private byte[] received() {
        return Arrays.copyOf(target.array(), target.position());
    }
}
