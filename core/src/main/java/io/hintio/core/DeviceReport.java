package io.hintio.core;

import java.nio.file.Path;
import java.util.List;

/**
 * What the device maps mean for this process.
 *
 * @param host this host's name
 * @param core the core whose device holds this process's {@code local:} files
 * @param coreOrigin where that number came from, in words
 * @param devices the records that apply to this host
 * @param problems what would make an open fail, one line each; empty if the maps are sound
 */
public record DeviceReport(String host, int core, String coreOrigin, List<Entry> devices, List<String> problems) {
    /** Copies the lists. */
    public DeviceReport {
        devices = List.copyOf(devices);
        problems = List.copyOf(problems);
    }

    /**
     * One record of the local map.
     *
     * @param cores a number, a range or {@code *}
     * @param directory the device
     * @param where the file and line of the record
     * @param partners the paired devices, each as {@code host:directory}
     * @param chosen whether this record decides for this process
     */
    public record Entry(String cores, Path directory, String where, List<String> partners, boolean chosen) {
        /** Copies the list. */
        public Entry {
            partners = List.copyOf(partners);
        }
    }
}
