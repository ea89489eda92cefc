package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What was asked of one mount point. The counters outlive the mount, so that totals never fall. */
final class MountCounters {
    final LongAdder readBytes = new LongAdder();
    final LongAdder writtenBytes = new LongAdder();
    private final Map<NameCall, LongAdder> nameCalls = new EnumMap<>(NameCall.class);

    MountCounters() {
        for (NameCall kind : NameCall.values()) {
            nameCalls.put(kind, new LongAdder());
        }
    }

    void count(NameCall kind, int calls) {
        requireNonNull(nameCalls.get(kind)).add(calls);
    }

    Map<String, Long> nameCalls() {
        Map<String, Long> made = new LinkedHashMap<>();
        nameCalls.forEach((kind, calls) -> made.put(kind.word(), calls.sum()));
        return made;
    }
}
