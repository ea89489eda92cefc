package io.hintio.provider;

import static io.hintio.provider.Providers.on;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.testing.Child;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Slow;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the provider and other processes or hosts see of each other. */
@Slow
class OtherProgramsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"posix", "nio"})
    void locksExcludeAnotherProcessAndCarryTheBytes(String driver) throws Exception {
        Path plain = Files.writeString(directory.resolve("counter"), "1");
        try (HintIO io = on(driver);
                FileChannel channel = FileChannel.open(HintPaths.wrap(plain, io), READ, WRITE)) {
            assertThat(firstByte(channel)).isEqualTo('1');
            FutureTask<FileLock> waiting = new FutureTask<>(channel::lock);
            try (Child.Running other = holder(plain)) {
                assertThat(channel.tryLock()).isNull();
                awaitPause(waiting);
                other.stdin().close();
                other.await().succeeded();
            }

            assertThat(waiting.get().isValid()).isTrue();
            assertThat(firstByte(channel)).isEqualTo('2');
            channel.write(ByteBuffer.wrap(new byte[] {'3'}), 0);
            assertThat(tryLockAndRead(plain)).isEqualTo("busy\n");
            waiting.get().release();
            assertThat(tryLockAndRead(plain)).isEqualTo("3\n");
        }
    }

    @Test
    void aWaitForALockEndsWithAnInterruptACloseOrACancel() throws Exception {
        Path plain = Files.writeString(directory.resolve("counter"), "1");
        try (HintIO io = on("posix");
                Child.Running other = holder(plain);
                FileChannel interrupted = FileChannel.open(HintPaths.wrap(plain, io), WRITE);
                FileChannel closed = FileChannel.open(HintPaths.wrap(plain, io), WRITE);
                AsynchronousFileChannel cancelled = AsynchronousFileChannel.open(HintPaths.wrap(plain, io), WRITE)) {
            FutureTask<FileLock> first = new FutureTask<>(interrupted::lock);
            awaitPause(first).interrupt();
            assertThatThrownBy(first::get).hasCauseInstanceOf(FileLockInterruptionException.class);
            assertThat(interrupted.isOpen()).isFalse();

            FutureTask<FileLock> second = new FutureTask<>(closed::lock);
            awaitPause(second);
            closed.close();
            assertThatThrownBy(second::get).hasCauseInstanceOf(AsynchronousCloseException.class);

            Future<FileLock> third = cancelled.lock();
            assertThat(third.cancel(false)).isTrue();
            other.stdin().close();
            other.await().succeeded();
            Eventually.until(
                    "the cancelled lock to go", () -> tryLockAndRead(plain).equals("2\n"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"posix", "nio"})
    void appendsNeverOverwriteThoseOfTheDefaultProvider(String driver) throws Exception {
        Path plain = directory.resolve("log");
        try (HintIO io = on(driver)) {
            List<FutureTask<Void>> appenders = List.of(
                    started(() -> append(plain, "jdk")), started(() -> append(HintPaths.wrap(plain, io), "hintio")));
            for (FutureTask<Void> appender : appenders) {
                appender.get();
            }
        }

        List<String> lines = Files.readAllLines(plain);
        for (String who : List.of("jdk", "hintio")) {
            assertThat(lines.stream().filter(line -> line.startsWith(who)).toList())
                    .isEqualTo(IntStream.range(0, 20_000).mapToObj(n -> who + n).toList());
        }
        assertThat(lines).hasSize(40_000);
    }

    @Test
    void aPipeIsWrittenAndReadAsItsBytesCome() throws Exception {
        Path plain = directory.resolve("pipe");
        Child.of("mkfifo", plain.toString()).run().succeeded();
        try (HintIO io = on("posix")) {
            Path pipe = HintPaths.wrap(plain, io);
            FutureTask<OutputStream> opening = started(() -> Files.newOutputStream(pipe));
            try (InputStream in = Files.newInputStream(pipe)) {
                try (OutputStream out = opening.get()) {
                    out.write(new byte[3]);
                    assertThat(in.read(new byte[100])).isEqualTo(3);
                    out.write(7);
                    assertThat(in.read()).isEqualTo(7);
                }
                assertThat(in.read()).isEqualTo(-1);
            }
        }
    }

    /** On NFS, a lock of hintio's own around each transfer would wait for the program's. */
    @OnStorage(
            value = {Storage.CEPHFS, Storage.NFS4},
            inLongRun = Storage.NFS3,
            drivers = "posix")
    void twoHostsCountUnderALock(Clients clients) throws IOException {
        clients.a().write("counter", Mode.WRITE.and(Mode.CREATE), new byte[] {0});
        try (FileChannel a = open(clients.a());
                FileChannel b = open(clients.b())) {
            for (int turn = 0; turn < 6; turn++) {
                FileChannel mine = turn % 2 == 0 ? a : b;
                try (FileLock lock = mine.lock()) {
                    assertThat((mine == a ? b : a).tryLock()).isNull();
                    assertThat((int) firstByte(mine)).isEqualTo(turn);
                    mine.write(ByteBuffer.wrap(new byte[] {(byte) (turn + 1)}), 0);
                }
            }
        }
        assertThat(clients.stored("counter")).containsExactly(6);
    }

    private static FileChannel open(Client client) throws IOException {
        return FileChannel.open(HintPaths.wrap(client.path("counter"), client.io()), READ, WRITE);
    }

    private static char firstByte(FileChannel channel) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(1);
        channel.position(0).read(buffer);
        return (char) buffer.get(0);
    }

    private static Void append(Path path, String who) throws IOException {
        try (OutputStream out = Files.newOutputStream(path, CREATE, APPEND)) {
            for (int n = 0; n < 20_000; n++) {
                out.write((who + n + "\n").getBytes(US_ASCII));
                if (n % 50 == 0) {
                    out.flush();
                }
            }
        }
        return null;
    }

    private static <T> FutureTask<T> started(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    /** Starts a wait for a lock, and gives its thread once that pauses between two tries. */
    private static Thread awaitPause(Runnable wait) {
        Thread thread = new Thread(wait);
        thread.start();
        Eventually.until("a pause", () -> thread.getState() == Thread.State.TIMED_WAITING);
        return thread;
    }

    /** Locks the file, and when its input ends writes a 2 and exits. */
    private static Child.Running holder(Path file) {
        return python(
                        file,
                        "fcntl.lockf(file, fcntl.LOCK_EX); print('held', flush=True); sys.stdin.read(); file.write('2'); file.close()")
                .start()
                .awaitOutput("held");
    }

    private static String tryLockAndRead(Path file) {
        return python(file, """
                        try:
                            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                            print(file.read())
                        except OSError:
                            print('busy')
                        """).run().succeeded().out();
    }

    private static Child python(Path file, String script) {
        Machine.requireProgram("python3");
        return Child.of(
                "python3", "-c", "import fcntl, sys\nfile = open(sys.argv[1], 'r+')\n" + script, file.toString());
    }
}
