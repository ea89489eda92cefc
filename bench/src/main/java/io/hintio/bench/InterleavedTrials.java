package io.hintio.bench;

import io.hintio.bench.Contenders.Interleaving;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** The interleaved job on the ranks of one host: by hintio, by ROMIO and by the {@link Floor}. */
record InterleavedTrials(Contenders contenders, Path directory, int ranks, Interleaving work) {
    /** ROMIO checks every file that this writes. */
    Trial hintio() {
        return trial("hintio", () -> {
            Trial.Figures figures = launch(contenders.rankCommand(true, file(), work));
            if (work.direction().equals("write")) {
                launch(contenders.rankCommand(false, file(), work.readBack()));
            }
            return figures;
        });
    }

    Trial romio() {
        return trial("ROMIO", () -> launch(contenders.rankCommand(false, file(), work)));
    }

    Trial floor() {
        return trial("floor", () -> {
            Path shared = Files.createTempFile(Path.of("/dev/shm"), "floor", "");
            try {
                Files.write(shared, new byte[Floor.SHARED_BYTES]);
                return launch(List.of(
                        Contenders.java(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Floor.class.getName(),
                        shared.toString(),
                        file().toString(),
                        work.direction(),
                        work.block(),
                        Integer.toString(work.mib())));
            } finally {
                Files.delete(shared);
            }
        });
    }

    /** To time a read, the trial first writes the file, a little longer than irregular blocks may make it. */
    private Trial trial(String who, Callable<Trial.Figures> run) {
        return new Trial(who + " " + work + ", " + ranks + " ranks, " + contenders.where(directory), () -> {
            if (work.direction().equals("read")) {
                Interleaving whole = Interleaving.collective("write", 1 << 20, work.mib() + 2 * ranks);
                launch(contenders.rankCommand(false, file(), whole));
            }
            return run.call();
        });
    }

    private Trial.Figures launch(List<String> rank) throws IOException, InterruptedException {
        return Contenders.lastFigure(
                List.of("mpiexec.mpich", "-n", Integer.toString(ranks)), rank.toArray(String[]::new));
    }

    private Path file() {
        return directory.resolve("interleaved.dat");
    }
}
