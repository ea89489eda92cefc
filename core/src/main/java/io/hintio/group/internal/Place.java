package io.hintio.group.internal;

import static io.hintio.group.internal.GroupSettings.JOB;
import static io.hintio.group.internal.GroupSettings.RANK;
import static io.hintio.group.internal.GroupSettings.RANKS;
import static io.hintio.group.internal.GroupSettings.RENDEZVOUS;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.group.internal.meeting.Card;
import io.hintio.group.internal.transport.Launcher;
import java.util.Map;
import java.util.Optional;

/**
 * This process's rank and its job's size, for a job whose ranks find each other through a shared directory.
 *
 * @param job the {@link JobName}, or empty if nothing names the job
 */
public record Place(String job, int rank, int size) {
    /** The place that the settings give, or else the launcher's variables. Empty unless a rendezvous is asked for. */
    public static Optional<Place> inRendezvous(Settings settings, Map<String, String> environment) {
        int rank = settings.get(RANK);
        int size = settings.get(RANKS);
        Optional<Launcher> launcher = Launcher.detect(environment);
        if (settings.get(RENDEZVOUS).isEmpty()) {
            // Without a rendezvous, each process would take itself for the whole job and overwrite what the others
            // write.
            if (launcher.isEmpty() && (rank > 0 || size > 1)) {
                throw refusal((size > 1 ? RANKS + "=" + size : RANK + "=" + rank) + " means several processes, but "
                        + RENDEZVOUS + " names no directory for them to meet in");
            }
            return Optional.empty();
        }
        String job = rank < 0 && launcher.isPresent()
                ? JobName.ofLaunchedRank(settings.get(JOB), launcher.get(), environment)
                : JobName.ofRankByHand(settings.get(JOB), launcher, environment);
        if (launcher.isPresent()) {
            if (rank < 0) {
                rank = launcher.get().kind().rank(environment).orElse(-1);
            }
            if (size == 0) {
                size = launcher.get().ranks().stream()
                        .filter(launcher.get()::started)
                        .findAny()
                        .orElse(0);
            }
        }
        if (rank < 0 || size == 0) {
            String unset = rank < 0 && size == 0 ? RANK + " and " + RANKS : (rank < 0 ? RANK : RANKS).variable();
            throw refusal(RENDEZVOUS + " needs " + unset + ", which "
                    + launcher.map(it -> it.kind().title() + " does not give").orElse("no launcher gives here"));
        }
        if (size > Card.MAX_RANKS) {
            throw refusal("a group over TCP has 1 to " + Card.MAX_RANKS + " ranks, not " + size);
        }
        if (rank >= size) {
            throw refusal("a job of " + size + " (" + RANKS + ") has the ranks 0 to " + (size - 1) + ", not " + rank
                    + " (" + RANK + ")");
        }
        return Optional.of(new Place(job, rank, size));
    }

    private static HintIOException refusal(String reason) {
        return new HintIOException(ErrorClass.CONFIGURATION, reason);
    }
}
