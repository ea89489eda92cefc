package io.hintio.internal.mount;

import io.hintio.core.Stats;
import java.util.LinkedHashMap;
import java.util.Map;

/** What was asked of one mount point. The counters outlive the mount, so that totals never fall. */
@SuppressWarnings("EnumOrdinal") // an index, which is never stored
final class MountCounters {
    private final long[] nameCalls = new long[NameCall.values().length];
    private long readBytes;
    private long writtenBytes;

    synchronized void count(NameCall kind, int calls) {
        nameCalls[kind.ordinal()] += calls;
    }

    synchronized void countBytes(long read, long written) {
        readBytes += read;
        writtenBytes += written;
    }

    /** The counters so far, with the bytes that open files have moved. */
    synchronized Stats.Mount snapshot(String point, String type, long read, long written, boolean stalled) {
        Map<String, Long> made = new LinkedHashMap<>();
        for (NameCall kind : NameCall.values()) {
            made.put(kind.word(), nameCalls[kind.ordinal()]);
        }
        return new Stats.Mount(point, type, readBytes + read, writtenBytes + written, made, stalled);
    }
}
