package io.hintio.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A netCDF checkpoint of ten fields of 150³ cells on two ranks: by hintio, and by PnetCDF through {@code grid.c}. */
record GridTrials(Contenders contenders, Path directory, String direction) {
    /** {@code bench/run} builds the peer only if it is given an installation of PnetCDF. */
    static boolean hasPeer(Contenders contenders) {
        return Files.exists(peer(contenders));
    }

    Trial hintio() {
        return trial(
                "hintio",
                List.of("mpiexec.mpich", "-n", "2", contenders.command().toString(), "bench", "grid"));
    }

    Trial pnetcdf() {
        return trial("PnetCDF", pnetcdfRanks());
    }

    private List<String> pnetcdfRanks() {
        // Open MPI's launcher reads these, and another ignores them.
        List<String> words =
                new ArrayList<>(List.of("env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"));
        words.addAll(List.of(
                System.getenv("PNETCDF") + "/bin/mpiexec",
                "-n",
                "2",
                peer(contenders).toString()));
        return words;
    }

    private static Path peer(Contenders contenders) {
        return contenders.interleaved().resolveSibling("grid");
    }

    /** PnetCDF writes the file that is read. */
    private Trial trial(String who, List<String> ranks) {
        return new Trial(who + " grid " + direction + ", " + contenders.where(directory), () -> {
            if (direction.equals("read")) {
                launch(pnetcdfRanks(), "write");
            }
            return launch(ranks, direction);
        });
    }

    private Trial.Figures launch(List<String> ranks, String way) throws IOException, InterruptedException {
        return Contenders.lastFigure(ranks, directory.resolve("grid.nc").toString(), way, "150", "10");
    }
}
