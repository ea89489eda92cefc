package io.hintio.core.internal.devices;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The symmetric {@code host:device host:device} pairs of one file. A device may have several partners, but only one
 * on any host, so that {@link #matching} has one answer. Immutable.
 */
public final class PairMap {
    /** The map that pairs nothing. */
    public static final PairMap EMPTY = new PairMap();

    /** Each partner gets a whole copy of each file, so more than this is a mistake. */
    static final int MAX_PARTNERS = 16;

    private static final String FORM = "host:device";

    /** Each pair is here twice, once from either end. */
    private final Map<Key, List<Link>> links = new HashMap<>();

    private record Key(String shortName, Path directory) {
        static Key of(Device device) {
            return new Key(device.host().shortName(), device.directory());
        }
    }

    private record Link(Device from, Device to, MapPosition position) {}

    private PairMap() {}

    /** Reads the whole text, or throws {@code CONFIGURATION} with the place of its first fault. */
    public static PairMap parse(Path file, String text) {
        PairMap map = new PairMap();
        MapScanner scanner = new MapScanner(file, text);
        for (Optional<Word> next = scanner.next(); next.isPresent(); next = scanner.next()) {
            Word first = next.get();
            Device one = device(first);
            Word second = scanner.second(first, "the partner's " + FORM);
            Device other = device(second);
            if (one.host().isAny() != other.host().isAny()) {
                throw (one.host().isAny() ? first : second)
                        .position()
                        .error("* pairs two devices within each host, so it must be at both ends or at neither");
            }
            if (one.matches(other)) {
                throw second.position().error(one + " is paired with itself");
            }
            map.add(new Link(one, other, first.position()));
            map.add(new Link(other, one, second.position()));
        }
        return map;
    }

    /** The devices paired with this one, in the file's order. A pair that names a host beats a pair of {@code *}. */
    public List<Device> partnersOf(Device device) {
        List<Link> named = named(device);
        if (!named.isEmpty()) {
            Map<Key, Device> distinct = new LinkedHashMap<>();
            named.forEach(link -> distinct.putIfAbsent(Key.of(link.to), link.to));
            return List.copyOf(distinct.values());
        }
        // A pair of * does not apply if a pair that names a host already has the other device. It would then hold in
        // one direction only.
        return named(new Device(HostName.ANY, device.directory())).stream()
                .map(link -> new Device(device.host(), link.to.directory()))
                .filter(partner -> named(partner).isEmpty())
                .toList();
    }

    /** The directory that is paired with a remote device, if that end of a pair is on the given host. */
    public Optional<Path> matching(HostName here, Device remote) {
        return partnersOf(remote).stream()
                .filter(partner -> partner.host().matches(here))
                .map(Device::directory)
                .findFirst();
    }

    private List<Link> named(Device device) {
        List<Link> found = links.getOrDefault(Key.of(device), List.of()).stream()
                .filter(link -> link.from.matches(device))
                .toList();
        device.host().requireOneHost(found, link -> link.from.host(), Link::position);
        return found;
    }

    private void add(Link link) {
        List<Link> earlier = links.computeIfAbsent(Key.of(link.from), key -> new ArrayList<>());
        for (Link other : earlier) {
            // Copies are filed under their owner's short host name, so two partners must differ in that.
            boolean sameHosts = other.from.matches(link.from)
                    && other.to.host().shortName().equals(link.to.host().shortName());
            if (sameHosts && !other.to.matches(link.to)) {
                throw link.position.error(link.from + " is paired with " + link.to + ", which conflicts with "
                        + other.to + " on line " + other.position.line());
            }
            if (other.from.equals(link.from) && other.to.equals(link.to)) {
                return;
            }
        }
        if (earlier.size() == MAX_PARTNERS) {
            throw link.position.error(link.from + " is in more than " + MAX_PARTNERS + " pairs, which is the limit");
        }
        earlier.add(link);
    }

    private static Device device(Word word) {
        return new Device(word.host(FORM), word.afterHost().directory());
    }
}
