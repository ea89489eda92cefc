package io.hintio.verify;

import io.hintio.HintIO;
import io.hintio.internal.mount.Property;
import java.nio.file.Path;

/** One rank's part in putting a property to the test. */
@FunctionalInterface
interface Trial {
    /**
     * Collective.
     *
     * @param leader the rank that changes things in this round, if only one does
     * @param name a free name, as are those that start with it
     * @throws Ranks.Setback on every rank, if the property does not hold
     */
    void round(int leader, Path name);

    static Trial of(Property property, Ranks ranks, HintIO io) {
        return switch (property) {
            case FRESH_NAMES -> new CacheTrials(ranks, io)::names;
            case FRESH_BYTES -> new CacheTrials(ranks, io)::bytes;
            case LOCKS_BETWEEN_HOSTS -> new LockTrials(ranks, io)::betweenHosts;
            case LOCKS_BETWEEN_HANDLES -> new LockTrials(ranks, io)::betweenHandles;
            case EXCLUSIVE_RENAME -> new RaceTrials(ranks, io)::rename;
            case EXCLUSIVE_LINK -> new RaceTrials(ranks, io)::link;
            case ATOMIC_APPEND -> new RaceTrials(ranks, io)::append;
        };
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw Ranks.Setback.failure(otherwise);
        }
    }

    static Path sibling(Path name, String suffix) {
        return name.resolveSibling(name.getFileName() + "." + suffix);
    }
}
