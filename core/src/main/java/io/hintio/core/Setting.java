package io.hintio.core;

import io.hintio.core.internal.text.Scalars;
import io.hintio.core.internal.text.VariableOwner.Variables;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * The declaration of one {@code HINTIO_*} variable: its name without that prefix, its type, default and help.
 * {@link Settings} holds the values.
 *
 * @param <T> the type of the value
 */
public final class Setting<T> {
    private final String name;
    private final T defaultValue;
    private final String help;
    private final Syntax<T> syntax;

    private record Syntax<T>(
            String type, String accepted, Function<String, Optional<T>> parser, Function<T, String> formatter) {}

    private Setting(String name, T defaultValue, String help, Syntax<T> syntax) {
        this.name = name;
        this.defaultValue = defaultValue;
        this.help = help;
        this.syntax = syntax;
    }

    /** A switch. */
    public static Setting<Boolean> bool(String name, boolean defaultValue, String help) {
        String accepted = "y, yes, true, on, 1, or n, no, false, off, 0";
        return new Setting<>(
                name, defaultValue, help, new Syntax<>("boolean", accepted, Scalars::bool, on -> on ? "y" : "n"));
    }

    /** A number of bytes between the two bounds, written with an optional unit. */
    public static Setting<Long> size(String name, long defaultValue, long min, long max, String help) {
        String accepted = "a size from " + Scalars.formatSize(min) + " to " + Scalars.formatSize(max)
                + ", in bytes or with K, M, G or T";
        return new Setting<>(
                name,
                defaultValue,
                help,
                new Syntax<>("size", accepted, text -> Scalars.size(text, min, max), Scalars::formatSize));
    }

    /** A time that is not negative. */
    public static Setting<Duration> duration(String name, Duration defaultValue, String help) {
        String accepted = "a time in seconds or with ns, us, ms, s, m or h, such as 250ms";
        return new Setting<>(
                name,
                defaultValue,
                help,
                new Syntax<>("duration", accepted, Scalars::duration, Scalars::formatDuration));
    }

    /** A whole number between the two bounds. */
    public static Setting<Integer> integer(String name, int defaultValue, int min, int max, String help) {
        String accepted = "a whole number from " + min + " to " + max;
        return new Setting<>(
                name,
                defaultValue,
                help,
                new Syntax<>("integer", accepted, text -> Scalars.integer(text, min, max), String::valueOf));
    }

    /** One constant of an enum, in any letter case. */
    public static <E extends Enum<E>> Setting<E> choice(String name, E defaultValue, String help) {
        Class<E> type = defaultValue.getDeclaringClass();
        StringJoiner accepted = new StringJoiner(", ", "one of ", "");
        for (E constant : type.getEnumConstants()) {
            accepted.add(Scalars.word(constant));
        }
        return new Setting<>(
                name,
                defaultValue,
                help,
                new Syntax<>("choice", accepted.toString(), text -> Scalars.choice(text, type), Scalars::word));
    }

    /**
     * A type of the component's own, whose {@code toString} gives text that the parser takes.
     *
     * @param type a word for the type, in listings
     * @param accepted completes the sentence "expected ..." when the parser gives nothing
     */
    public static <T> Setting<T> of(
            String name,
            T defaultValue,
            String type,
            String accepted,
            Function<String, Optional<T>> parser,
            String help) {
        return new Setting<>(name, defaultValue, help, new Syntax<>(type, accepted, parser, String::valueOf));
    }

    /** Any text, by default empty. */
    public static Setting<String> text(String name, String help) {
        return new Setting<>(name, "", help, new Syntax<>("text", "any text", Optional::of, text -> text));
    }

    /** The name without {@code HINTIO_}. */
    public String name() {
        return name;
    }

    /** The general variable, such as {@code HINTIO_QUEUE_DEPTH}. */
    public String variable() {
        return Variables.PREFIX + name;
    }

    /** A component's own variable, such as {@code HINTIO_URING_QUEUE_DEPTH}. */
    public String variable(String component) {
        return Variables.PREFIX + component.toUpperCase(Locale.ROOT).replace('-', '_') + "_" + name;
    }

    /** The value when no variable is set. */
    public T defaultValue() {
        return defaultValue;
    }

    T parse(String variable, String text) {
        return syntax.parser()
                .apply(text)
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.CONFIGURATION,
                        variable + "=" + text + " is not valid: expected " + syntax.accepted()));
    }

    SettingValue describe(String variable, T value, String origin) {
        Function<T, String> format = syntax.formatter();
        return new SettingValue(
                variable,
                syntax.type(),
                syntax.accepted(),
                format.apply(defaultValue),
                format.apply(value),
                origin,
                help);
    }

    @Override
    public String toString() {
        return variable();
    }
}
