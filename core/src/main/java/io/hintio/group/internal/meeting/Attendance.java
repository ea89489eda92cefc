package io.hintio.group.internal.meeting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Works out from successive listings of a rendezvous directory which processes have arrived. A process counts only once
 * its heartbeat has been seen to change. So the files that a dead process has left never count, and no host's clock has
 * to be trusted.
 */
final class Attendance {
    private static final class Sighting {
        final int firstListing;
        Entry latest;
        /** The last listing in which the heartbeat had a new name, or 0. */
        int lastChange;

        Sighting(Entry heartbeat, int listing) {
            latest = heartbeat;
            firstListing = listing;
        }

        /**
         * Whether the two were seen alive at the same time. That is false if one was killed and the other took its
         * place.
         */
        boolean livedAlongside(Sighting other) {
            return lastChange > other.firstListing && other.lastChange > firstListing;
        }
    }

    private final Visitor self;
    /** In the order of their first sighting. */
    private final Map<Visitor, Sighting> sightings = new LinkedHashMap<>();

    /** The last process of another job that was seen with each rank of this job's size. */
    private final Map<Integer, Visitor> strangers = new HashMap<>();

    private int listings;

    Attendance(Visitor self) {
        this.self = self;
    }

    /**
     * Takes the next listing. Returns whether it shows a process of this job for the first time, or the first change of
     * such a process's heartbeat.
     */
    boolean note(List<Entry> listing) {
        listings++;
        boolean news = false;
        for (Entry entry : listing) {
            if (!isOwnJobsHeartbeat(entry)) {
                if (entry.isHeartbeat() && entry.owner().size() == self.size()) {
                    strangers.put(entry.owner().rank(), entry.owner());
                }
                continue;
            }
            Sighting sighting = sightings.get(entry.owner());
            if (sighting == null) {
                sightings.put(entry.owner(), new Sighting(entry, listings));
                news = true;
            } else if (entry.beat() > sighting.latest.beat() && sighting.firstListing < listings) {
                news |= sighting.lastChange == 0;
                sighting.latest = entry;
                sighting.lastChange = listings;
            } else if (entry.beat() > sighting.latest.beat()) {
                // Two names of one heartbeat in the same listing do not prove that the process lives: a failed rename
                // may have left both behind.
                sighting.latest = entry;
            }
        }
        return news;
    }

    /** The processes that have arrived, by rank. If a rank was restarted, the new process replaces the old one. */
    SortedMap<Integer, Visitor> arrived() {
        SortedMap<Integer, Visitor> visitors = new TreeMap<>();
        living().forEach(sighting -> visitors.put(sighting.latest.owner().rank(), sighting.latest.owner()));
        return visitors;
    }

    /**
     * Whether some of those who have arrived may belong to a second job. That is so if the job has no name, or if the
     * listing shows a further process, which may be dead or only held up by its storage.
     */
    boolean suspectsSecondJob(List<Entry> listing) {
        Map<Integer, Visitor> arrived = arrived();
        return !self.hasJobName()
                || listing.stream()
                        .filter(this::isOwnJobsHeartbeat)
                        .map(Entry::owner)
                        .anyMatch(visitor -> !visitor.equals(arrived.get(visitor.rank())));
    }

    /** A process that would fill one of these ranks, if its job had the same name. */
    Optional<Visitor> strangerWith(List<Integer> ranks) {
        return ranks.stream().filter(strangers::containsKey).findFirst().map(strangers::get);
    }

    private boolean isOwnJobsHeartbeat(Entry entry) {
        return entry.isHeartbeat() && entry.owner().job().equals(self.job());
    }

    /** Why the processes that have arrived cannot belong to one job, if there is such a conflict. */
    Optional<String> conflict() {
        Map<Integer, List<Sighting>> byRank = new HashMap<>();
        for (Sighting sighting : living()) {
            Visitor visitor = sighting.latest.owner();
            if (visitor.size() != self.size()) {
                return Optional.of("the sizes differ: " + place(self) + ", but " + place(visitor));
            }
            List<Sighting> rivals = byRank.computeIfAbsent(visitor.rank(), rank -> new ArrayList<>());
            for (Sighting rival : rivals) {
                if (rival.livedAlongside(sighting)) {
                    return Optional.of("two processes have rank " + visitor.rank() + ": "
                            + rival.latest.owner().describe() + " and " + visitor.describe());
                }
            }
            rivals.add(sighting);
        }
        return Optional.empty();
    }

    private List<Sighting> living() {
        return sightings.values().stream()
                .filter(sighting -> sighting.lastChange > 0)
                .toList();
    }

    private static String place(Visitor visitor) {
        return visitor.describe() + " is rank " + visitor.rank() + " of " + visitor.size();
    }
}
