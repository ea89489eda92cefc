package io.hintio.bridge.internal.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.group.internal.transport.Launcher;
import io.hintio.group.internal.transport.Launcher.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibrarySearchTest {
    @TempDir
    Path root;

    @Test
    void anEarlierDirectoryBeatsAnEarlierName() throws IOException {
        Path mvapich = install("mvapich", "libmpi.so.0");
        Path mpich = install("mpich", "libmpi.so.12");

        assertThat(candidates(Kind.HYDRA, "/nowhere:" + mvapich.getParent() + ":" + mpich.getParent()))
                .containsExactly(mvapich.toString(), mpich.toString());
    }

    @Test
    void theOtherFamilysLibraryOnThePathIsPassedOver() throws IOException {
        Path openMpi = install("openmpi", "libmpi.so.40.30.4");
        Path link = Files.createSymbolicLink(openMpi.resolveSibling("libmpi.so"), openMpi);

        assertThat(candidates(Kind.MVAPICH2, link.getParent().toString()))
                .startsWith("libmpi.so.12")
                .contains("libmpi.so.0");
        assertThat(candidates(Kind.SLURM, link.getParent().toString())).containsExactly(link.toString());
    }

    private Path install(String directory, String name) throws IOException {
        return Files.createFile(Files.createDirectory(root.resolve(directory)).resolve(name));
    }

    private static List<String> candidates(Kind kind, String libraryPath) {
        return LibrarySearch.candidates(Optional.of(new Launcher(kind, OptionalInt.empty())), libraryPath);
    }
}
