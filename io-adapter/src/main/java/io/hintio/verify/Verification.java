package io.hintio.verify;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.group.Group;
import io.hintio.internal.mount.Property;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Tries each property that hintio may trust storage with, on real clients. A trial can disprove a property. That it held
 * means only that no round showed otherwise.
 */
public final class Verification {
    private Verification() {}

    /** How a trial ended. */
    public enum Outcome {
        /** No round showed a fault. */
        HELD,
        /** The storage gave a wrong result, or an error. */
        FAILED,
        /** The storage or the driver said that it lacks the call, so that no program is misled. */
        REFUSED
    }

    /**
     * The result of one trial.
     *
     * @param property its name, as {@code HINTIO_TRUST} and the hint {@code hintio_trust} spell it
     * @param trusted whether hintio relies on the property on any rank's mount
     * @param detail how many rounds held, or what went wrong
     */
    public record Finding(String property, boolean trusted, Outcome outcome, String detail) {
        /** Whether hintio trusts something that failed. */
        public boolean isFault() {
            return trusted && outcome == Outcome.FAILED;
        }
    }

    /**
     * Runs every trial in a private directory, which it removes again. Collective, and blocks. Every rank gets the same
     * findings. An interrupt ends the call and breaks the group.
     *
     * @param group two or more ranks, each on a client of its own
     * @param directory where this rank's client has the shared directory
     * @param timeForEach after how long a trial starts no further round. It makes at least two.
     * @throws HintIOException if the group has one rank, or the ranks cannot share a directory there
     */
    public static List<Finding> run(Group group, Path directory, Duration timeForEach, Settings settings) {
        if (group.size() < 2) {
            throw new HintIOException(
                            ErrorClass.ARG,
                            "it takes two or more hosts. Start one process on each, by a launcher or with HINTIO_RENDEZVOUS")
                    .during("verify", directory.toString());
        }
        Ranks ranks = new Ranks(group);
        try (HintIO io = HintIO.builder().settings(settings).build();
                Arena arena = Arena.create(ranks, io, directory)) {
            List<Finding> findings = new ArrayList<>();
            for (Property property : Property.values()) {
                findings.add(examine(property, arena, timeForEach, settings));
            }
            return List.copyOf(findings);
        }
    }

    private static Finding examine(Property property, Arena arena, Duration time, Settings settings) {
        Ranks ranks = arena.ranks();
        boolean trusted = ranks.any(arena.isTrustedWith(property));
        // An instance that trusts the property takes no care, and so shows what the storage itself does.
        try (HintIO trusting =
                HintIO.builder().settings(arena.trusting(property, settings)).build()) {
            Trial trial = Trial.of(property, ranks, trusting);
            long began = System.nanoTime();
            int rounds = 0;
            do {
                trial.round(rounds % ranks.size(), arena.resolve(property.word() + "-" + rounds));
                rounds++;
            } while (rounds < 2
                    || !ranks.any(Duration.ofNanos(System.nanoTime() - began).compareTo(time) >= 0));
            return new Finding(property.word(), trusted, Outcome.HELD, rounds + " rounds");
        } catch (Ranks.Setback setback) {
            Outcome outcome = setback.isRefusal() ? Outcome.REFUSED : Outcome.FAILED;
            return new Finding(property.word(), trusted, outcome, setback.detail());
        }
    }
}
