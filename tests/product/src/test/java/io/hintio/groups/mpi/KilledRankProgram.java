package io.hintio.groups.mpi;

import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.internal.collective.Team;
import io.hintio.internal.memory.Memory;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.FaultyDriver;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** What each rank runs in {@link KilledRankTest}. Rank 1 stops inside a collective write, and prints its process id. With
 * a second argument it stops while it fills rank 0's window, and otherwise in its own write to the file. */
final class KilledRankProgram {
    private static final int BYTES = 4_000_000;

    private KilledRankProgram() {}

    /** Is copied piece by piece, and stops for good among the pieces of a later window. */
    private static final class StoppingMemory implements Memory {
        @Override
        public long length() {
            return BYTES;
        }

        @Override
        public ByteBuffer window(long at, int maxLength) {
            return null;
        }

        @Override
        public void copyTo(long at, ByteBuffer target, int index, int length) {
            if (at >= BYTES / 2) {
                System.out.print("stopped " + ProcessHandle.current().pid() + " in its write\n");
                new CompletableFuture<>().join();
            }
        }

        @Override
        public void copyFrom(long at, ByteBuffer source, int index, int length) {
            throw new AssertionError("a write changed its source");
        }
    }

    public static void main(String[] arguments) {
        Group group = Group.world();
        FaultyDriver driver = FaultyDriver.over("nio");
        boolean filling = arguments.length > 1;
        if (group.rank() == 1 && !filling) {
            driver.on(Kind.WRITE).hold();
            driver.on(Kind.WRITE)
                    .nth(1)
                    .run(call -> System.out.print(
                            "stopped " + ProcessHandle.current().pid() + " in its write\n"));
        }
        HintIO io = driver.builder().build();
        Info hints =
                Info.of("romio_cb_write", "enable", "cb_config_list", filling ? "*:1" : "*:*", "cb_buffer_size", "64k");
        View view = View.strided(group.rank() * 1000L, 1000, group.size() * 1000L);
        String outcome = io.withFile(
                        group,
                        arguments[0],
                        WRITE.and(REPLACE),
                        hints,
                        file -> filling && group.rank() == 1
                                ? Team.of(file).together(true, () -> view, StoppingMemory::new)
                                : file.writeAll(view, ByteBuffer.allocateDirect(BYTES)))
                .thenReturn("succeeded")
                .onErrorResume(
                        HintIOException.class,
                        failure -> Mono.just(failure.errorClass().name()))
                .block();
        System.out.print(
                group.rank() + ": " + outcome + ", open files " + io.stats().openFiles() + "\n");
    }
}
