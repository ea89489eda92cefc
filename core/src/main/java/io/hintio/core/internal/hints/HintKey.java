package io.hintio.core.internal.hints;

import java.util.Optional;
import java.util.Set;

/**
 * One row of {@link HintTable}.
 *
 * @param <T> the type of the hint's value
 */
public final class HintKey<T> {
    /** What sets a row apart. */
    enum Trait {
        /** All ranks of a group must have the same value. */
        AGREED,
        /** {@code setInfo} cannot change it. */
        FIXED,
        /** hintio reports it; setting it does nothing. */
        OUTPUT,
        /** Another library's key, which a report lists only if it was set. */
        FOREIGN
    }

    final int index;
    final HintType<T> type;
    final T defaultValue;
    final RomioType romio;
    final Effect effect;
    final String help;
    private final String name;
    private final Set<Trait> traits;

    HintKey(
            int index,
            String name,
            HintType<T> type,
            T defaultValue,
            RomioType romio,
            Effect effect,
            String help,
            Set<Trait> traits) {
        this.index = index;
        this.name = name;
        this.type = type;
        this.defaultValue = defaultValue;
        this.romio = romio;
        this.effect = effect;
        this.help = help;
        this.traits = traits;
    }

    /** The canonical name, in lower case. */
    public String name() {
        return name;
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    @SuppressWarnings("ReferenceEquality") // there is one such type
    boolean isBuffer() {
        return type == HintType.BUFFER;
    }

    Optional<T> parse(String text) {
        return type.parser().apply(text.strip());
    }

    /** The text in canonical spelling, if it is valid. */
    Optional<String> canonical(String text) {
        return parse(text).map(type.formatter());
    }

    String defaultText() {
        return type.formatter().apply(defaultValue);
    }

    @Override
    public String toString() {
        return name;
    }
}
