package io.hintio.internal.mount;

import io.hintio.core.Setting;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The properties that a site has proven for itself, by the type that its mount table gives the storage. */
public final class SiteTrust {
    static final SiteTrust NONE = new SiteTrust(Map.of());

    public static final Setting<SiteTrust> SETTING = Setting.of(
            "TRUST",
            NONE,
            "list",
            "type=property+property, with commas between types. The properties are those that hintio verify prints",
            SiteTrust::parse,
            "What types of mount are trusted with besides what hintio knows, as in gpfs=fresh-names+fresh-bytes.");

    public static final List<Setting<?>> SETTINGS = List.of(SETTING);

    private final Map<String, Set<Property>> byType;

    private SiteTrust(Map<String, Set<Property>> byType) {
        this.byType = byType;
    }

    static Optional<SiteTrust> parse(String text) {
        Map<String, Set<Property>> byType = new TreeMap<>();
        for (String item : text.split(",", -1)) {
            if (item.isBlank()) {
                continue;
            }
            String[] sides = item.split("=", -1);
            if (sides.length != 2 || sides[0].isBlank()) {
                return Optional.empty();
            }
            for (String word : sides[1].split("\\+", -1)) {
                Optional<Property> property = Arrays.stream(Property.values())
                        .filter(known -> known.word().equalsIgnoreCase(word.strip()))
                        .findFirst();
                if (property.isEmpty()) {
                    return Optional.empty();
                }
                byType.computeIfAbsent(sides[0].strip(), type -> EnumSet.noneOf(Property.class))
                        .add(property.get());
            }
        }
        return Optional.of(new SiteTrust(byType));
    }

    Set<Property> of(String mountType) {
        return byType.getOrDefault(mountType, Set.of());
    }

    @Override
    public String toString() {
        return byType.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + Property.words(entry.getValue()))
                .collect(Collectors.joining(","));
    }
}
