package io.hintio.bridge.internal.mpi;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Launcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * MPI, loaded and started. Belongs to the thread that started it.
 *
 * @param library held so that it is never unloaded
 * @param communicator a copy of the world's, so that an application's own messages cannot meet hintio's
 * @param ours whether hintio initialized MPI, and so is the one to finalize it
 */
record World(NativeLibrary library, Abi abi, long communicator, int rank, int size, boolean ours) {
    /** RTLD_NOW and RTLD_GLOBAL, which Open MPI's plug-ins need. */
    private static final Map<String, Integer> OPEN_FLAGS = Map.of(Library.OPTION_OPEN_FLAGS, 0x102);

    private static final String REMEDY = "set HINTIO_MPI_LIBRARY to the library that belongs to the launcher";

    static World start(Optional<Launcher> launcher, Optional<String> named) {
        SignalGuard signals = new SignalGuard();
        try {
            String libraryPath = System.getenv().getOrDefault("LD_LIBRARY_PATH", "");
            NativeLibrary library =
                    load(named.map(List::of).orElseGet(() -> LibrarySearch.candidates(launcher, libraryPath)));
            signals.restore();
            Abi abi = Abi.of(library);
            // Checked first, since a library may abort the process under a launcher that it does not know.
            if (launcher.isPresent() && isForeign(launcher.get().kind(), abi.version())) {
                throw mismatch(library, abi, launcher.get(), "");
            }
            Mpi.bind(library);
            World world = join(library, abi, initialize(abi));
            launcher.ifPresent(world::requireJobOf);
            return world;
        } finally {
            signals.restore();
        }
    }

    /** Waits for all ranks. */
    void finish() {
        Mpi.check("MPI_Comm_free", Mpi.MPI_Comm_free(new long[] {communicator}));
        if (ours) {
            Mpi.MPI_Finalize();
        }
    }

    /**
     * Checks that the library sees as many ranks as the launcher started. A library that does not know the launcher
     * reports no error, but starts a separate job of one rank in each process.
     */
    private void requireJobOf(Launcher launcher) {
        if (!launcher.started(size)) {
            int started = Math.max(launcher.ranks().orElse(0), launcher.fewestRanks());
            String least = launcher.ranks().isPresent() ? "" : "at least ";
            throw mismatch(library, abi, launcher, ": it sees " + size + " of " + least + started + " ranks");
        }
        if (size == 1 && launcher.ranks().isEmpty()) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    library.getFile() + " sees a job of one rank, and "
                            + launcher.kind().title()
                            + " does not say how many it started; if that is one, set HINTIO_RANKS=1, and otherwise "
                            + REMEDY);
        }
    }

    private static NativeLibrary load(List<String> names) {
        List<UnsatisfiedLinkError> refusals = new ArrayList<>();
        for (String name : names) {
            try {
                return NativeLibrary.getInstance(name, OPEN_FLAGS);
            } catch (UnsatisfiedLinkError refusal) {
                refusals.add(refusal);
            }
        }
        // JNA puts the loader's own reason on the second line.
        String reason = String.valueOf(refusals.get(0).getMessage())
                .lines()
                .skip(1)
                .findFirst()
                .orElse("not found");
        throw new HintIOException(
                ErrorClass.CONFIGURATION,
                "no MPI library could be loaded from " + String.join(", ", names) + " (" + reason
                        + "); install MPI, or set HINTIO_MPI_LIBRARY or LD_LIBRARY_PATH",
                null,
                refusals.get(0));
    }

    private static boolean isForeign(Launcher.Kind launcher, String version) {
        return LibrarySearch.needsMpich(launcher) && version.startsWith("Open MPI");
    }

    private static HintIOException mismatch(NativeLibrary library, Abi abi, Launcher launcher, String evidence) {
        return new HintIOException(
                ErrorClass.CONFIGURATION,
                "this job was started by " + launcher.kind().title() + ", but " + library.getFile() + " is "
                        + abi.version() + evidence + "; " + REMEDY);
    }

    /** Returns false if the application had already initialized MPI. */
    private static boolean initialize(Abi abi) {
        int[] answer = new int[1];
        Mpi.MPI_Finalized(answer);
        if (answer[0] != 0) {
            throw new HintIOException(ErrorClass.CONFIGURATION, "MPI has been finalized, and cannot start again");
        }
        Mpi.MPI_Initialized(answer);
        boolean ours = answer[0] == 0;
        int needed = ours ? abi.threadFunneled() : abi.threadMultiple();
        Mpi.check("starting MPI", ours ? Mpi.MPI_Init_thread(0, 0, needed, answer) : Mpi.MPI_Query_thread(answer));
        if (answer[0] < needed) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    ours
                            ? abi.version() + " does not offer MPI_THREAD_FUNNELED"
                            : "the application has started MPI without MPI_THREAD_MULTIPLE, so hintio's thread cannot use it");
        }
        return ours;
    }

    private static World join(NativeLibrary library, Abi abi, boolean ours) {
        // A four-byte handle fills the low half, on a little-endian machine.
        long[] copy = new long[1];
        Mpi.check("MPI_Comm_dup", Mpi.MPI_Comm_dup(abi.world(), copy));
        Mpi.check("MPI_Comm_set_errhandler", Mpi.MPI_Comm_set_errhandler(copy[0], abi.errorsReturn()));
        int[] rank = new int[1];
        int[] size = new int[1];
        Mpi.check("MPI_Comm_rank", Mpi.MPI_Comm_rank(copy[0], rank));
        Mpi.check("MPI_Comm_size", Mpi.MPI_Comm_size(copy[0], size));
        return new World(library, abi, copy[0], rank[0], size[0], ours);
    }
}
