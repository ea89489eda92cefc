package io.hintio.bench;

import io.hintio.bench.Contenders.Interleaving;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The same job on a group over TCP and on one over MPI. MPICH's launcher starts both, so only the transport differs. */
record GroupTrials(Contenders contenders, int ranks, Interleaving work) {
    Trial overTcp() {
        String meeting = contenders.local().resolve("rendezvous").toString();
        return trial("TCP", "HINTIO_RENDEZVOUS=" + meeting, "HINTIO_GROUP_ADDRESS=127.0.0.1");
    }

    Trial overMpi() {
        return trial("MPI", "HINTIO_RENDEZVOUS=");
    }

    /** Times the job on one transport. To time a read, the trial first writes the file. */
    private Trial trial(String transport, String... variables) {
        String file = contenders.local().resolve("interleaved.dat").toString();
        String mib = Integer.toString(work.mib());
        List<String> launch = List.of("mpiexec.mpich", "-n", Integer.toString(ranks));
        List<String> words = new ArrayList<>(List.of("env"));
        Collections.addAll(words, variables);
        words.addAll(launch);
        Collections.addAll(words, contenders.command().toString(), "bench", "interleaved", file);
        Collections.addAll(words, work.direction(), work.access(), Integer.toString(work.blockBytes()), mib);
        work.hints().forEach(hint -> words.add("--hint=" + hint));
        return new Trial("hintio over " + transport + ", " + ranks + " ranks, " + work, () -> {
            if (work.direction().equals("read")) {
                Contenders.lastFigure(
                        launch, contenders.interleaved().toString(), file, "write", "independent", "1048576", mib);
            }
            return Contenders.lastFigure(words);
        });
    }
}
