package io.hintio.bench;

import io.hintio.bench.Contenders.Interleaving;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The interleaved job on CephFS, by two ranks that each have a new {@code ceph-fuse} client, as two hosts would. */
record TwoClientTrials(Contenders contenders, CephCluster cluster) {
    Trial interleaved(boolean hintio, Interleaving work) {
        boolean reading = work.direction().equals("read");
        String name = work.direction() + "-" + work.mib() + ".dat";
        return new Trial((hintio ? "hintio " : "ROMIO ") + work + " two CephFS clients", () -> {
            if (reading) {
                store(name, work.mib());
            }
            return cluster.onNewMount(first -> cluster.onNewMount(second -> {
                // Colons separate the ranks' commands for MPICH's launcher, so each rank can use its own mount.
                List<String> words = new ArrayList<>(List.of("mpiexec.mpich", "-n", "1"));
                words.addAll(contenders.rankCommand(hintio, first.resolve(name), work));
                words.addAll(List.of(":", "-n", "1"));
                words.addAll(contenders.rankCommand(hintio, second.resolve(name), work));
                Trial.Figures figures = Contenders.lastFigure(words);
                if (hintio && !reading) {
                    List<String> check = new ArrayList<>(List.of("mpiexec.mpich", "-n", "2"));
                    check.addAll(contenders.rankCommand(false, second.resolve(name), work.readBack()));
                    Programs.output(check);
                }
                if (!reading) {
                    // Empty the file, which frees the servers' memory at once. A delete would free it only later.
                    Files.write(first.resolve(name), new byte[0]);
                }
                return figures;
            }));
        });
    }

    /** A third client writes the file, so that neither rank starts with it in its cache. */
    private void store(String name, int mib) throws Exception {
        cluster.onNewMount(mount -> {
            Path stored = mount.resolve(name);
            if (!Files.exists(stored)) {
                // The C program writes its file six times. That is quicker on the local disk, so write it there and
                // then move it.
                Path local = contenders.local().resolve(name);
                Interleaving write = Interleaving.collective("write", 1 << 20, mib);
                List<String> words = new ArrayList<>(List.of("mpiexec.mpich", "-n", "1"));
                words.addAll(contenders.rankCommand(false, local, write));
                Programs.output(words);
                Files.move(local, stored);
            }
            return stored;
        });
    }
}
