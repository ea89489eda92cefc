package io.hintio.bridge.internal.mpi;

import io.hintio.group.internal.transport.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which MPI libraries to try for a launcher, and in which order. */
final class LibrarySearch {
    private static final List<String> OPEN_MPI = List.of("libmpi.so.40", "libmpi_abi.so.1", "libmpi.so");
    private static final List<String> MPICH = List.of(
            "libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12", "libmpi.so.0", "libmpi_abi.so.1", "libmpi.so");
    private static final List<String> ANY = List.of(
            "libmpi.so",
            "libmpi.so.12",
            "libmpi_cray.so.12",
            "libmpi.so.40",
            "libmpich.so.12",
            "libmpi.so.0",
            "libmpi_abi.so.1");

    /** The part of a library's file name that names its binary interface. */
    private static final Pattern MINOR_VERSIONS = Pattern.compile("(\\.so\\.[0-9]+)\\..*");

    private LibrarySearch() {}

    /**
     * The suitable libraries in the directories of {@code LD_LIBRARY_PATH} or, if there are none, names for the
     * system's loader to find. The directories are searched here because the loader takes one name at a time: it would
     * find the system's library under the first name before it tried a later name in the site's directory.
     *
     * @param libraryPath the value of {@code LD_LIBRARY_PATH}
     */
    static List<String> candidates(Optional<Launcher> launcher, String libraryPath) {
        List<String> names = launcher.map(known -> namesFor(known.kind())).orElse(ANY);
        List<String> found = new ArrayList<>();
        for (String directory : libraryPath.isEmpty() ? new String[0] : libraryPath.split("[:;]", -1)) {
            names.stream().flatMap(name -> library(directory, name, names)).forEach(found::add);
        }
        return found.isEmpty() ? names : found;
    }

    /** Whether the launcher starts only libraries with MPICH's interface. */
    static boolean needsMpich(Launcher.Kind launcher) {
        return namesFor(launcher).equals(MPICH);
    }

    private static List<String> namesFor(Launcher.Kind launcher) {
        return switch (launcher) {
            case OPEN_MPI -> OPEN_MPI;
            case HYDRA, MVAPICH2, MVAPICH, PALS, ALPS -> MPICH;
            case FLUX, SLURM, JSM, PMI, PMI_BY_PORT, PMIX -> ANY;
        };
    }

    /**
     * The library of this name in the directory, if it exists and suits the launcher. Every MPI has a
     * {@code libmpi.so}, so the name of the file that it links to tells which MPI it is.
     */
    private static Stream<String> library(String directory, String name, List<String> suitable) {
        try {
            Path file = Path.of(directory).resolve(name).toAbsolutePath();
            String realName = MINOR_VERSIONS
                    .matcher(String.valueOf(file.toRealPath().getFileName()))
                    .replaceFirst("$1");
            boolean otherFamily = ANY.contains(realName) && !suitable.contains(realName);
            return Files.isRegularFile(file) && !otherFamily ? Stream.of(file.toString()) : Stream.empty();
        } catch (IOException | InvalidPathException absent) {
            return Stream.empty();
        }
    }
}
