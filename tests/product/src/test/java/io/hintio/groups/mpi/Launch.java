package io.hintio.groups.mpi;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.time.Duration;

/** The two MPIs that Debian ships, side by side. */
enum Launch {
    MPICH,
    OPEN_MPI;

    Child of(int ranks, Class<?> program, Object... arguments) {
        return ChildJvm.of(program)
                .launcher(this == MPICH ? Machine.requireMpich(ranks) : Machine.requireOpenMpi(ranks))
                .options("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .args(arguments)
                .deadline(Duration.ofMinutes(3));
    }
}
