package io.hintio.internal.mount;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** What one mount is trusted with, so that the layers above need not know its type and options. It is immutable. */
public final class Trust {
    /** For each property that it is not trusted with, the reason. */
    private final Map<Property, String> doubts;

    private final Set<Trait> traits;
    private final Set<Property> trusted = EnumSet.allOf(Property.class);
    private final String localLocks;

    private Trust(Map<Property, String> doubts, Set<Trait> traits) {
        this.doubts = doubts;
        this.traits = traits;
        trusted.removeAll(doubts.keySet());
        localLocks = doubts.getOrDefault(Property.LOCKS_BETWEEN_HOSTS, doubt(Property.LOCKS_BETWEEN_HANDLES));
    }

    /** Trust in these properties, and in no other for the reason given. */
    static Trust in(Set<Property> properties, String otherwise) {
        Map<Property, String> doubts = new EnumMap<>(Property.class);
        for (Property property : Property.values()) {
            if (!properties.contains(property)) {
                doubts.put(property, otherwise);
            }
        }
        return new Trust(doubts, EnumSet.noneOf(Trait.class));
    }

    Trust with(Trait... more) {
        Set<Trait> all = EnumSet.noneOf(Trait.class);
        all.addAll(traits);
        all.addAll(Set.of(more));
        return new Trust(doubts, all);
    }

    Trust without(Property property, String reason) {
        Map<Property, String> more = new EnumMap<>(Property.class);
        more.putAll(doubts);
        more.put(property, reason);
        return new Trust(more, traits);
    }

    public boolean has(Property property) {
        return trusted.contains(property);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Why the mount is not trusted with the property, as a clause that can follow "since". Empty if it is. */
    public String doubt(Property property) {
        return doubts.getOrDefault(property, "");
    }

    /** Whether the client may keep names, sizes or bytes that another host has changed. */
    public boolean cachesMayBeStale() {
        return !has(Property.FRESH_NAMES) || !has(Property.FRESH_BYTES);
    }

    /** Why a byte-range lock may not keep out every other handle on every host. Empty if it does. */
    public String localLocks() {
        return localLocks;
    }

    /** The trusted properties, as {@code HINTIO_TRUST} spells them, or the reason why there are none. */
    public String describe() {
        return trusted.isEmpty() ? "nothing: " + doubt(Property.FRESH_NAMES) : Property.words(trusted);
    }
}
