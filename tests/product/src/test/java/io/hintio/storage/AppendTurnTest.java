package io.hintio.storage;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.SlowFs;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Whoever shares a handle, each of its appends is made under the lock that keeps other hosts' appenders out. */
@ParameterizedClass
@ValueSource(strings = {"posix", "nio"})
class AppendTurnTest {
    @Parameter
    String driverName;

    private SlowFs shared;
    private FaultyDriver driver;
    private HintIO io;
    private BlockingFile log;

    @BeforeEach
    void open(@TempDir Path scratch) {
        shared = SlowFs.mount(scratch, Duration.ZERO);
        driver = FaultyDriver.over(driverName);
        io = driver.builder().build();
        log = BlockingFile.openUnbuffered(io, shared.resolve("log"), WRITE.and(CREATE, APPEND), Info.empty());
    }

    @AfterEach
    void close() {
        if (shared != null) {
            driver.heal();
            log.close();
            io.close();
            shared.close();
        }
    }

    @Test
    void twoThreadsEachTakeTheirOwnTurn() {
        Fault slowWrite = driver.on(Kind.WRITE).nth(1).hold();
        Future<?> first = untilItWaits(() -> append("a"));
        slowWrite.awaitHits(1);
        Future<?> second = untilItWaits(() -> append("b"));

        slowWrite.release();

        assertThat(first).succeedsWithin(Eventually.PATIENCE);
        assertThat(second).succeedsWithin(Eventually.PATIENCE);
        assertThat(steps()).containsExactly(Kind.LOCK, Kind.WRITE, Kind.UNLOCK, Kind.LOCK, Kind.WRITE, Kind.UNLOCK);
        assertThat(shared.backing().resolve("log")).hasContent("ab");
    }

    @Test
    void aBlockingAppendLeavesAStreamItsTurn() {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<ByteBuffer> record = new CompletableFuture<>();
        Future<Long> stream = log.file()
                .write(Mono.fromFuture(record).doOnSubscribe(subscription -> begun.complete(null)))
                .toFuture();
        assertThat(begun).succeedsWithin(Eventually.PATIENCE);

        append("a");
        record.complete(Contents.text("b"));

        assertThat(stream).succeedsWithin(Eventually.PATIENCE);
        assertThat(steps()).containsExactly(Kind.LOCK, Kind.WRITE, Kind.WRITE, Kind.UNLOCK);
        assertThat(shared.backing().resolve("log")).hasContent("ab");
    }

    @Test
    void anAppendThatACloseOvertakesIsInTheFileAndSucceeds() {
        Fault slowWrite = driver.on(Kind.WRITE).hold();
        Future<?> append = untilItWaits(() -> append("a"));
        slowWrite.awaitHits(1);
        Future<?> close = untilItWaits(log::close);

        slowWrite.release();

        assertThat(append).succeedsWithin(Eventually.PATIENCE);
        assertThat(close).succeedsWithin(Eventually.PATIENCE);
        assertThat(shared.backing().resolve("log")).hasContent("a");
    }

    private void append(String record) {
        log.write(0, Contents.text(record));
    }

    private List<Kind> steps() {
        return driver.calls(Kind.LOCK, Kind.WRITE, Kind.UNLOCK).stream()
                .map(DriverCall::kind)
                .toList();
    }

    private static Future<?> untilItWaits(Runnable work) {
        FutureTask<Void> task = new FutureTask<>(work, null);
        Thread thread = new Thread(task);
        thread.start();
        Eventually.until("the thread to wait", () -> thread.getState() != Thread.State.RUNNABLE);
        return task;
    }
}
