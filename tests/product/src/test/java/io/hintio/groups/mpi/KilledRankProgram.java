package io.hintio.groups.mpi;

import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.FaultyDriver;
import java.nio.ByteBuffer;
import reactor.core.publisher.Mono;

/** What each rank runs in {@link KilledRankTest}. Rank 1 stops inside a collective write, and prints its process id. */
final class KilledRankProgram {
    private KilledRankProgram() {}

    public static void main(String[] arguments) {
        Group group = Group.world();
        FaultyDriver driver = FaultyDriver.over("nio");
        if (group.rank() == 1) {
            driver.on(Kind.WRITE).hold();
            driver.on(Kind.WRITE)
                    .nth(1)
                    .run(call -> System.out.print(
                            "stopped " + ProcessHandle.current().pid() + " in its write\n"));
        }
        HintIO io = driver.builder().build();
        Info hints = Info.of("romio_cb_write", "enable", "cb_config_list", "*:*", "cb_buffer_size", "64k");
        View view = View.strided(group.rank() * 1000L, 1000, group.size() * 1000L);
        String outcome = io.withFile(
                        group,
                        arguments[0],
                        WRITE.and(REPLACE),
                        hints,
                        file -> file.writeAll(view, ByteBuffer.allocateDirect(4_000_000)))
                .thenReturn("succeeded")
                .onErrorResume(
                        HintIOException.class,
                        failure -> Mono.just(failure.errorClass().name()))
                .block();
        System.out.print(
                group.rank() + ": " + outcome + ", open files " + io.stats().openFiles() + "\n");
    }
}
