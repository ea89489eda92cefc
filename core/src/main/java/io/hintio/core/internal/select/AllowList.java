package io.hintio.core.internal.select;

import io.hintio.core.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A filter on components: {@code all}, {@code a,b} for only these, or {@code ^a,b} for all but these. The order of the
 * names is no preference; priorities decide.
 *
 * @param excludes whether the names are the ones left out
 * @param names the names, in lower case
 */
public record AllowList(boolean excludes, List<String> names) {
    /** Lets every component through. */
    public static final AllowList ALL = new AllowList(true, List.of());

    /** Copies the names. */
    public AllowList {
        names = List.copyOf(names);
    }

    /** A setting that by default allows all. */
    public static Setting<AllowList> setting(String name, String help) {
        String accepted = "all, a,b for only these, or ^a,b for all but these";
        return Setting.of(name, ALL, "allow-list", accepted, AllowList::parse, help);
    }

    /**
     * Refuses {@code a,^b} and {@code ^all}. UCX, whose syntax this follows, accepts them with a surprising meaning.
     */
    private static Optional<AllowList> parse(String text) {
        if (text.equalsIgnoreCase("all")) {
            return Optional.of(ALL);
        }
        boolean excludes = text.startsWith("^");
        List<String> names = Arrays.stream(text.substring(excludes ? 1 : 0)
                        .toLowerCase(Locale.ROOT)
                        .split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        boolean muddled = names.isEmpty() || names.stream().anyMatch(name -> name.equals("all") || name.contains("^"));
        return muddled ? Optional.empty() : Optional.of(new AllowList(excludes, names));
    }

    /** Whether the component of this name may be used. */
    public boolean allows(String name) {
        return names.contains(name.toLowerCase(Locale.ROOT)) != excludes;
    }

    /** The list as it is written in a variable. */
    @Override
    public String toString() {
        return excludes && names.isEmpty() ? "all" : (excludes ? "^" : "") + String.join(",", names);
    }
}
