package io.hintio.promises;

import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a process that is short of threads or descriptors, calls still end. */
@Slow
class ProcessLimitsTest {
    private static final int BRANCHES = 200;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {"before the first call", "after the first call", "after the first call and until the close"})
    void whenNoThreadCanStartEveryCallEndsAndLaterOnesWork(String when) {
        Stream.of("setpriv", "prlimit").forEach(Machine::requireProgram);
        Machine.require(System.getProperty("user.name").equals("root"), "root, to become a user with no other threads");
        // The limit counts all threads of a user, and does not bind root. The capability lets it read the class path.
        String user = Long.toString(61_000 + ProcessHandle.current().pid() % 4000);
        List<String> launcher = new ArrayList<>(List.of("setpriv", "--reuid", user, "--regid", user, "--clear-groups"));
        launcher.addAll(List.of("--inh-caps=+dac_override", "--ambient-caps=+dac_override", "prlimit", "--nproc=64"));

        String out = ChildJvm.of(Crowded.class)
                .launcher(launcher)
                .options("-Xlog:disable", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=2", "-Duser.home=" + directory)
                .args(directory, when)
                .run()
                .succeeded()
                .out();

        assertThat(out.lines()).containsExactly("all ended", "a later call wrote 100000", "closed");
    }

    @Test
    void aWideTreeIsWalkedAndDeletedWithFewDescriptors() throws IOException {
        Machine.requireProgram("prlimit");
        Path tree = directory.resolve("tree");
        for (int i = 0; i < BRANCHES; i++) {
            Files.createDirectories(tree.resolve(i + "/d".repeat(6)));
        }

        String out = ChildJvm.of(Walker.class)
                .launcher("prlimit", "--nofile=1024")
                .args(tree)
                .run()
                .succeeded()
                .out();

        assertThat(out.strip()).isEqualTo(Integer.toString(7 * BRANCHES));
        assertThat(tree).doesNotExist();
    }

    static final class Crowded {
        public static void main(String[] args) throws InterruptedException {
            Path directory = Path.of(args[0]);
            HintIO io = HintIO.create();
            if (args[1].startsWith("after")) {
                Rig.await(write(io, directory.resolve("first")));
            }
            Semaphore leave = new Semaphore(0);
            List<Thread> crowd = takeEveryThread(leave);

            IntStream.range(0, 200)
                    .mapToObj(i -> write(io, directory.resolve("file" + i)))
                    .toList()
                    .forEach(Rig::outcomeOf);
            System.out.println("all ended");

            leave.release(crowd.size());
            for (Thread thread : crowd) {
                thread.join();
            }
            System.out.println("a later call wrote " + Rig.await(write(io, directory.resolve("later"))));
            if (args[1].endsWith("close")) {
                takeEveryThread(leave);
            }
            Rig.await(io.closeAsync().toFuture());
            System.out.println("closed");
        }

        private static List<Thread> takeEveryThread(Semaphore leave) {
            List<Thread> crowd = new ArrayList<>();
            while (crowd.size() < 1000) {
                Thread thread = new Thread(leave::acquireUninterruptibly);
                thread.setDaemon(true);
                try {
                    thread.start();
                } catch (OutOfMemoryError limit) {
                    return crowd;
                }
                crowd.add(thread);
            }
            throw new AssertionError("the limit does not bind");
        }

        private static CompletableFuture<Long> write(HintIO io, Path path) {
            return io.withFile(path, WRITE.and(REPLACE), file -> file.write(0, ByteBuffer.allocate(100_000)))
                    .toFuture();
        }
    }

    /** Prints how many entries it found below the top. */
    static final class Walker {
        public static void main(String[] args) {
            Path top = Path.of(args[0]);
            try (HintIO io = HintIO.create()) {
                System.out.println(io.walk(top)
                        .filter(entry -> !entry.path().equals(top))
                        .count()
                        .block());
                io.deleteTree(top).block();
            }
        }
    }
}
