package io.hintio.core.internal.devices;

import static java.util.stream.Collectors.joining;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code host:core device} records of one file. Immutable. */
public final class LocalMap {
    /** Each record is compared with the others of its host, and this keeps that quick. */
    static final int MAX_RECORDS_PER_HOST = 2048;

    private static final Comparator<Entry> MOST_SPECIFIC_FIRST =
            Comparator.comparing((Entry entry) -> entry.host.isAny()).thenComparingInt(entry -> entry.cores.width());

    private final Path file;
    private final Map<String, List<Entry>> byShortName = new HashMap<>();

    /** One range of one record. */
    public record Entry(HostName host, Cores cores, Path directory, MapPosition position) {}

    private LocalMap(Path file) {
        this.file = file;
    }

    /** Reads the whole text, or throws {@code CONFIGURATION} with the place of its first fault. */
    public static LocalMap parse(Path file, String text) {
        LocalMap map = new LocalMap(file);
        MapScanner scanner = new MapScanner(file, text);
        for (Optional<Word> next = scanner.next(); next.isPresent(); next = scanner.next()) {
            Word first = next.get();
            HostName host = first.host("host:core");
            List<Cores> ranges = first.afterHost().cores();
            Path directory = scanner.second(first, "a device").directory();
            ranges.forEach(cores -> map.add(new Entry(host, cores, directory, first.position())));
        }
        return map;
    }

    /** The most specific record for a core: a named host beats {@code *}, and then the narrowest range wins. */
    public Entry deviceOf(HostName host, int core) {
        List<Entry> entries = entriesOf(host);
        return entries.stream()
                .filter(entry -> entry.cores.contains(core))
                .min(MOST_SPECIFIC_FIRST)
                .orElseThrow(() -> missing("core " + core + " of host " + host + ", only for cores "
                        + entries.stream()
                                .map(entry -> entry.cores.toString())
                                .distinct()
                                .collect(joining(","))));
    }

    /** The records that name the host, then those for every host. It is an error if there are none. */
    public List<Entry> entriesOf(HostName host) {
        List<Entry> named = byShortName.getOrDefault(host.shortName(), List.of()).stream()
                .filter(entry -> entry.host.matches(host))
                .toList();
        host.requireOneHost(named, Entry::host, Entry::position);
        List<Entry> entries = Stream.concat(
                        named.stream(), byShortName.getOrDefault(HostName.ANY.text(), List.of()).stream())
                .toList();
        if (entries.isEmpty()) {
            throw missing("host " + host + "; add one, or set HINTIO_HOSTNAME to the name that the file uses");
        }
        return entries;
    }

    private void add(Entry entry) {
        List<Entry> earlier = byShortName.computeIfAbsent(entry.host.shortName(), name -> new ArrayList<>());
        if (earlier.size() == MAX_RECORDS_PER_HOST) {
            throw entry.position.error("host " + entry.host + " has more than " + MAX_RECORDS_PER_HOST
                    + " records, which is the limit; use ranges");
        }
        for (Entry other : earlier) {
            if (other.cores.rivals(entry.cores)
                    && other.host.matches(entry.host)
                    && !other.directory.equals(entry.directory)) {
                throw entry.position.error(entry.host + ":" + entry.cores + " " + entry.directory + " conflicts with "
                        + other.host + ":" + other.cores + " " + other.directory + " on line " + other.position.line());
            }
        }
        earlier.add(entry);
    }

    private HintIOException missing(String what) {
        return new HintIOException(ErrorClass.CONFIGURATION, file + " has no record for " + what);
    }
}
