package io.hintio.groups.cluster;

import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Slurm's controller on the first of the {@link Hosts}, and its node daemon on each. */
final class Slurm implements AutoCloseable {
    private final Hosts hosts;
    private final int nodes;
    private final String configuration;
    private final List<Child.Running> daemons = new ArrayList<>();

    Slurm(Hosts hosts, int nodes, Path home) throws IOException {
        Stream.of("slurmctld", "slurmd", "srun").forEach(Machine::requireProgram);
        this.hosts = hosts;
        this.nodes = nodes;
        // Nothing else is on the hosts' network, so the daemons need no keys. They use no control groups either.
        configuration = Files.writeString(home.resolve("slurm.conf"), """
                        ClusterName=test
                        SlurmctldHost=%1$s
                        AuthType=auth/none
                        CredType=cred/none
                        ProctrackType=proctrack/linuxproc
                        TaskPlugin=task/none
                        MpiDefault=none
                        MailProg=/bin/true
                        ReturnToService=2
                        StateSaveLocation=%2$s
                        SlurmctldPidFile=%2$s/controller.pid
                        SlurmdPidFile=%2$s/%%n.pid
                        SlurmdSpoolDir=%2$s/%%n
                        TmpFS=%2$s/%%n
                        NodeName=node[0-%3$d] CPUs=1
                        PartitionName=all Nodes=ALL Default=YES State=UP
                        """.formatted(Hosts.name(0), home, nodes - 1))
                .toString();
        Files.writeString(home.resolve("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
        start(0, "slurmctld");
        for (int node = 0; node < nodes; node++) {
            start(node, "slurmd");
        }
    }

    /** One task of the program on each node. */
    Child srun(String mpi, List<String> program) {
        List<String> words = new ArrayList<>(hosts.on(0, "srun", "--mpi=" + mpi, "--nodes=" + nodes));
        words.addAll(program);
        return Child.of(words).env("SLURM_CONF", configuration);
    }

    @Override
    public void close() {
        daemons.forEach(Child.Running::close);
    }

    private void start(int host, String daemon) {
        daemons.add(Child.of(hosts.on(host, daemon, "-D"))
                .env("SLURM_CONF", configuration)
                .start());
    }
}
