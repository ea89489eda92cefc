package io.hintio.bench;

import static io.hintio.bench.Row.Measure.MIB;

import io.hintio.bench.Contenders.Interleaving;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The comparisons in which several ranks work on one file, with their targets. */
final class ParallelRows {
    private final Contenders contenders;
    private final List<Row> rows = new ArrayList<>();
    private String topic = "";

    private ParallelRows(Contenders contenders) {
        this.contenders = contenders;
    }

    static List<Row> all(Contenders contenders, CephCluster cluster) {
        ParallelRows table = new ParallelRows(contenders);
        table.collective();
        table.collectiveOnCephFs(cluster);
        table.independent();
        table.netCdf();
        table.tcp();
        return table.rows;
    }

    private void collective() {
        topic = "collective";
        for (int ranks : List.of(2, 4)) {
            collective(ranks, "write", 6, 1.1, 1.2);
            collective(ranks, "read", 12, 1.5, 1.4);
        }
    }

    /** The three targets are those for small, middling and large blocks on the disk. */
    private void collective(int ranks, String way, double small, double middling, double large) {
        String work = "Collective " + way + ", ";
        Path local = contenders.local();
        Interleaving pages = Interleaving.collective(way, 4096, 64);
        interleaved(work + "72-byte blocks", local, ranks, Interleaving.collective(way, 72, 64), small);
        interleaved(work + "4 KiB blocks", local, ranks, pages, middling);
        interleaved(
                work + "47,008-byte blocks, 512 MiB", local, ranks, Interleaving.collective(way, 47_008, 512), large);
        Interleaving irregular = Interleaving.collective(way, Interleaving.IRREGULAR, 39 * ranks / 2);
        interleaved(work + "100,000 irregular pieces a rank", local, ranks, irregular, 2);
        interleaved(work + "4 KiB blocks, slowfs", contenders.slow(), ranks, pages, 2);
        interleaved(work + "4 KiB blocks, slowfs with caches", contenders.slowCached(), ranks, pages, 1.1);
    }

    private void collectiveOnCephFs(CephCluster cluster) {
        topic = "collective-cephfs";
        if (cluster.isRunning()) {
            TwoClientTrials trials = new TwoClientTrials(contenders, cluster);
            for (String way : List.of("write", "read")) {
                Interleaving job = Interleaving.collective(way, 4096, 128);
                String work = "Collective " + way + ", 4 KiB blocks, 128 MiB, CephFS";
                add(work, trials.interleaved(true, job), "ROMIO", trials.interleaved(false, job), 1.1);
            }
        }
    }

    private void independent() {
        topic = "independent";
        String work = "Independent write, 4 KiB blocks";
        interleaved(work, contenders.local(), 2, Interleaving.independent("write", 4096, 64), 1);
        // Use only 8 MiB on slowfs. A contender that makes a call for each block would need minutes for 64 MiB.
        for (int ranks : List.of(2, 4)) {
            interleaved(
                    work + ", 8 MiB, slowfs",
                    contenders.slow(),
                    ranks,
                    Interleaving.independent("write", 4096, 8),
                    0.35);
            interleaved(
                    "Independent read, 4 KiB blocks, 8 MiB, slowfs",
                    contenders.slow(),
                    ranks,
                    Interleaving.independent("read", 4096, 8),
                    1);
        }
    }

    /** The target holds for two ranks. Only collective work on the disk has a floor. */
    private void interleaved(String work, Path directory, int ranks, Interleaving job, double target) {
        InterleavedTrials trials = new InterleavedTrials(contenders, directory, ranks, job);
        String name = ranks == 2 ? work : work + ", " + ranks + " ranks";
        Row row = new Row(topic, name, trials.hintio(), "ROMIO", List.of(trials.romio()), MIB, ranks == 2 ? target : 0);
        boolean hasFloor = directory.equals(contenders.local()) && job.access().equals("collective");
        rows.add(hasFloor ? row.withFloor(trials.floor()) : row);
    }

    private void netCdf() {
        topic = "netcdf";
        for (Path directory :
                GridTrials.hasPeer(contenders) ? List.of(contenders.local(), contenders.slow()) : List.<Path>of()) {
            for (String way : List.of("write", "read")) {
                GridTrials trials = new GridTrials(contenders, directory, way);
                boolean slow = directory.equals(contenders.slow());
                String work = "netCDF " + way + ", ten fields with ghost cells" + (slow ? ", slowfs" : "");
                add(work, trials.hintio(), "PnetCDF", trials.pnetcdf(), slow ? 2 : 1);
            }
        }
    }

    private void tcp() {
        topic = "tcp";
        for (int ranks : List.of(2, 4)) {
            againstMpi("Collective write, 64-byte blocks", ranks, Interleaving.collective("write", 64, 64));
            againstMpi("Collective write, 4 KiB blocks, 512 MiB", ranks, Interleaving.collective("write", 4096, 512));
            againstMpi(
                    "Collective read, 4 KiB blocks, 512 MiB, two phases forced",
                    ranks,
                    Interleaving.collective("read", 4096, 512, "romio_cb_read=enable"));
        }
    }

    private void againstMpi(String work, int ranks, Interleaving job) {
        GroupTrials trials = new GroupTrials(contenders, ranks, job);
        add(work + ", " + ranks + " ranks over TCP", trials.overTcp(), "the same over MPI", trials.overMpi(), 0.8);
    }

    private void add(String work, Trial ours, String peerName, Trial peer, double target) {
        rows.add(new Row(topic, work, ours, peerName, List.of(peer), MIB, target));
    }
}
