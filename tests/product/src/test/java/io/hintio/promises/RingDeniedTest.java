package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.LeakCheck;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The kernel refuses a child JVM its rings, as a container's seccomp profile or a limit on locked memory does. */
@Slow
class RingDeniedTest {
    @TempDir
    Path directory;

    @ParameterizedTest(name = "{0}")
    @CsvSource({"EPERM, Operation not permitted", "ENOSYS, Function not implemented", "ENOMEM, Cannot allocate memory"})
    void theNextDriverServesAndOneMessageSaysWhy(String errno, String text) {
        Child.Result result = runDenying(errno, 1);

        assertThat(result.out().lines())
                .hasSize(3)
                .startsWith("[posix] moved 8 bytes")
                .endsWith("left behind []");
        assertThat(result.out().lines().toList().get(1))
                .as("an open that demands uring")
                .contains("uring", text);
        assertThat(result.err().lines().filter(line -> line.contains("uring")))
                .singleElement()
                .asString()
                .contains(text);
    }

    @ParameterizedTest(name = "from ring {0} on")
    @ValueSource(ints = {2, 3, 4})
    void everyLoopServesWhenOnlySomeRingsFit(int firstDenied) {
        Child.Result result = runDenying("ENOMEM", firstDenied);

        assertThat(result.out().lines())
                .as(result.err())
                .anyMatch(line -> line.endsWith("] moved 8 bytes"))
                .endsWith("left behind []");
    }

    private Child.Result runDenying(String errno, int firstDenied) {
        Rig.require("uring");
        Machine.requireStrace();
        String inject = "--inject=io_uring_setup:error=" + errno + ":when=" + firstDenied + "+";
        return ChildJvm.of(User.class)
                .launcher("strace", "-f", "--seccomp-bpf", "-o", "/dev/null", "--trace=io_uring_setup", inject)
                .options("-XX:ActiveProcessorCount=2")
                .args(directory.resolve("data"))
                .run()
                .succeeded();
    }

    static final class User {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                Set<String> drivers = new ConcurrentSkipListSet<>();
                long moved = 0;
                // From this thread each file goes to the next loop.
                for (int i = 0; i < 4; i++) {
                    moved += io.withFile(args[0], READ_WRITE.and(CREATE), file -> {
                                drivers.add(file.hints().driver());
                                return Flux.concat(
                                                file.write(0, ByteBuffer.allocate(1)),
                                                file.read(0, ByteBuffer.allocate(1)))
                                        .reduce(Long::sum);
                            })
                            .block();
                }
                System.out.println(drivers + " moved " + moved + " bytes");
                System.out.println(
                        io.withFile(args[0], READ_WRITE, Info.of("hintio_driver", "uring"), file -> Mono.just("opened"))
                                .onErrorResume(failure -> Mono.just(failure.getMessage()))
                                .block());
            }
            System.out.println("left behind " + LeakCheck.remaining());
        }
    }
}
