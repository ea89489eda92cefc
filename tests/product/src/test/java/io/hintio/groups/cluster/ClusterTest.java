package io.hintio.groups.cluster;

import static io.hintio.groups.cluster.ClusterProgram.RANKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Four ranks on four hosts, each with a network namespace and a CephFS client of its own. */
class ClusterTest {
    private static final int CUT = 2;

    /** The hosts share a kernel, whose shared memory must not carry the messages. */
    private static final Map<String, String> OPEN_MPI_OVER_TCP =
            Map.of("HINTIO_MPI_LIBRARY", "libmpi.so.40", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "tcp,self");

    private final List<Child.Running> started = new ArrayList<>();

    @TempDir
    Path scratch;

    Hosts hosts;
    String mounts;
    Path stored;

    @BeforeEach
    void build() throws IOException {
        List<Path> directories = CephFs.directoryOn(RANKS);
        mounts = directories.stream().map(Path::toString).collect(Collectors.joining(","));
        stored = directories.get(0).resolve("f");
        hosts = new Hosts(RANKS, scratch);
    }

    @AfterEach
    void tearDown() {
        started.forEach(Child.Running::close);
        if (hosts != null) {
            hosts.close();
        }
    }

    @Test
    void ranksWriteAndReadOverTcpAndACutLinkEndsTheirNextWriteNamingItsHost() {
        for (int rank = 0; rank < RANKS; rank++) {
            started.add(program()
                    .launcher(hosts.on(rank))
                    .args("endless", mounts)
                    .env("HINTIO_RANK", Integer.toString(rank))
                    .env("HINTIO_RANKS", Integer.toString(RANKS))
                    .env("HINTIO_GROUP_TIMEOUT", "10s")
                    .env("HINTIO_GROUP_ADDRESS", rank == 1 ? Hosts.INTERFACE : "")
                    .start());
        }
        for (int rank = 0; rank < RANKS; rank++) {
            started.get(rank).awaitOutput("wrote again");
            String listening =
                    Child.of(hosts.on(rank, "ss", "-Hltn")).run().succeeded().out();
            assertThat(listening).hasLineCount(1).contains(" " + Hosts.address(rank) + ":");
        }

        hosts.cut(CUT);

        List<String> outputs =
                started.stream().map(rank -> rank.await().succeeded().out()).toList();
        assertWroteAndRead(String.join("", outputs));
        for (int rank = 0; rank < RANKS; rank++) {
            String blamed = rank == CUT ? "rank [013] on node[013]" : "rank 2 on node2";
            assertThat(outputs.get(rank))
                    .containsPattern("GROUP_BROKEN .*" + blamed + " (has stopped answering|cannot be reached)");
        }
    }

    enum Launch {
        MPIEXEC,
        SRUN_WITH_MPI,
        SRUN_WITH_RENDEZVOUS
    }

    static List<Launch> launchesOfTheLongRun() {
        return Effort.LONG ? List.of(Launch.values()) : List.of();
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("launchesOfTheLongRun")
    void ranksThatALauncherSpreadsOverTheHostsWriteAndRead(Launch launch) throws IOException {
        Machine.requireOpenMpi(RANKS);
        if (launch == Launch.MPIEXEC) {
            assertWroteAndRead(
                    mpiexec().env(OPEN_MPI_OVER_TCP).run().succeeded().out());
            return;
        }
        try (Slurm slurm = new Slurm(hosts, RANKS, Files.createDirectory(scratch.resolve("slurm")))) {
            Child job = launch == Launch.SRUN_WITH_MPI
                    ? slurm.srun("pmix", program().command("mpi", mounts)).env(OPEN_MPI_OVER_TCP)
                    : slurm.srun("none", program().command("tcp", mounts));
            assertWroteAndRead(job.run().succeeded().out());
        }
    }

    /** A script that enters a host's namespaces stands in for ssh. */
    private Child mpiexec() throws IOException {
        StringBuilder script = new StringBuilder("#!/bin/sh\nhost=$1\nshift\ncase $host in\n");
        for (int host = 0; host < RANKS; host++) {
            script.append(
                    "%s) exec %s sh -c \"$*\" ;;\n".formatted(Hosts.name(host), String.join(" ", hosts.on(host))));
        }
        Path remoteShell = Files.writeString(scratch.resolve("remote-shell"), script + "esac\n");
        Files.setPosixFilePermissions(remoteShell, PosixFilePermissions.fromString("rwx------"));
        List<String> launcher = new ArrayList<>(hosts.on(0));
        launcher.addAll(Machine.requireOpenMpi(RANKS));
        launcher.addAll(List.of(
                "--host", IntStream.range(0, RANKS).mapToObj(Hosts::name).collect(Collectors.joining(","))));
        return program().launcher(launcher).args("mpi", mounts).env("OMPI_MCA_plm_rsh_agent", remoteShell.toString());
    }

    private static ChildJvm program() {
        return ChildJvm.of(ClusterProgram.class).options("-XX:+UseSerialGC", "-Xmx256m");
    }

    private void assertWroteAndRead(String output) {
        for (int rank = 0; rank < RANKS; rank++) {
            assertThat(output).contains(rank + " of [node0, node1, node2, node3] read its neighbour's bytes: true");
        }
        assertThat(stored).hasBinaryContent(ClusterProgram.CONTENT);
    }
}
