package io.hintio.spark;

import io.hintio.core.Stats;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;

/** Counters by name, which only grow. A mount's have its description and a line break before their names. */
record Counts(Map<String, Long> values) {
    static final Counts NONE = new Counts(Map.of());
    static final String OPENS = "opens";
    static final String READS = "reads";
    static final String WRITES = "writes";
    static final String READ_BYTES = "bytes read";
    static final String WRITTEN_BYTES = "bytes written";
    static final String READ_NANOS = "time reading";
    static final String WRITE_NANOS = "time writing";

    static Counts of(Stats stats) {
        Map<String, Long> values = new TreeMap<>(Map.of(
                OPENS, stats.opens(),
                READS, stats.reads().calls(),
                WRITES, stats.writes().calls(),
                READ_BYTES, stats.reads().movedBytes(),
                WRITTEN_BYTES, stats.writes().movedBytes(),
                READ_NANOS, stats.reads().time().toNanos(),
                WRITE_NANOS, stats.writes().time().toNanos()));
        for (Stats.Mount mount : stats.mounts()) {
            String prefix = mount.point() + " (" + mount.type() + ")\n";
            values.merge(prefix + READ_BYTES, mount.readBytes(), Long::sum);
            values.merge(prefix + WRITTEN_BYTES, mount.writtenBytes(), Long::sum);
            mount.nameCalls().forEach((call, count) -> values.merge(prefix + call, count, Long::sum));
        }
        return new Counts(values);
    }

    static Counts of(Map<?, ?> received) {
        Map<String, Long> values = new TreeMap<>();
        received.forEach((name, value) -> values.put((String) name, (Long) value));
        return new Counts(values);
    }

    long get(String name) {
        return values.getOrDefault(name, 0L);
    }

    Counts plus(Counts other) {
        return with(other, Long::sum);
    }

    Counts minus(Counts earlier) {
        return with(earlier, (now, then) -> now - then);
    }

    /** Two tasks' reports may overtake each other. */
    Counts later(Counts other) {
        return with(other, Math::max);
    }

    private Counts with(Counts other, LongBinaryOperator operator) {
        Map<String, Long> result = new TreeMap<>(values);
        other.values.forEach((name, value) -> result.put(name, operator.applyAsLong(get(name), value)));
        result.values().removeIf(value -> value == 0);
        return new Counts(result);
    }

    /** Each mount's counters, under their own names. */
    Map<String, Counts> byMount() {
        Map<String, Counts> mounts = new TreeMap<>();
        values.forEach((name, value) -> {
            int cut = name.lastIndexOf('\n');
            if (cut >= 0) {
                mounts.computeIfAbsent(name.substring(0, cut), any -> new Counts(new TreeMap<>()))
                        .values
                        .put(name.substring(cut + 1), value);
            }
        });
        return mounts;
    }
}
