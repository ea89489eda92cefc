package io.hintio.core.internal.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings that hints and settings share. A parser takes the whole text or nothing, and never wraps around. */
public final class Scalars {
    private static final String UNITS = "kmgt";
    private static final int BITS_PER_UNIT = 10;
    private static final Pattern NUMBER =
            Pattern.compile("0x(?<hex>[0-9a-f]+)|(?<decimal>[+-]?[0-9]+)(?<suffix>b| ?(?<unit>[kmgt])(?:i?b|i)?)?");
    private static final Pattern DURATION = Pattern.compile("([0-9]+(?:\\.[0-9]+)?) ?([a-z]*)");
    private static final List<Map.Entry<String, Long>> NANOS_PER_UNIT = List.of(
            Map.entry("h", 3_600_000_000_000L),
            Map.entry("m", 60_000_000_000L),
            Map.entry("min", 60_000_000_000L),
            Map.entry("s", 1_000_000_000L),
            Map.entry("", 1_000_000_000L),
            Map.entry("ms", 1_000_000L),
            Map.entry("us", 1_000L),
            Map.entry("ns", 1L));

    private Scalars() {}

    /** Reads {@code y}, {@code yes}, {@code true}, {@code on}, {@code 1}, {@code enable} and their opposites. */
    public static Optional<Boolean> bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "y", "yes", "true", "on", "1", "enable", "enabled" -> Optional.of(true);
            case "n", "no", "false", "off", "0", "disable", "disabled" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    /** Reads bytes: decimal with an optional unit in powers of 1024 ({@code 4M}, {@code 1MiB}), or hexadecimal. */
    public static Optional<Long> size(String text, long min, long max) {
        Matcher number = NUMBER.matcher(text.toLowerCase(Locale.ROOT));
        return number.matches() ? within(number, min, max) : Optional.empty();
    }

    /** Reads a decimal or hexadecimal whole number. A leading zero does not make it octal. */
    public static Optional<Integer> integer(String text, int min, int max) {
        Matcher number = NUMBER.matcher(text.toLowerCase(Locale.ROOT));
        return number.matches() && number.group("suffix") == null
                ? within(number, min, max).map(Long::intValue)
                : Optional.empty();
    }

    /** Reads a time such as {@code 250ms}, {@code 1.5s}, {@code 10m} or {@code 2h}. A bare number is seconds. */
    public static Optional<Duration> duration(String text) {
        Matcher time = DURATION.matcher(text.toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            return Optional.empty();
        }
        return NANOS_PER_UNIT.stream()
                .filter(unit -> unit.getKey().equals(time.group(2)))
                .findFirst()
                .map(unit -> new BigDecimal(time.group(1)).multiply(BigDecimal.valueOf(unit.getValue())))
                .map(BigDecimal::toBigInteger)
                .filter(nanos -> nanos.bitLength() < Long.SIZE)
                .map(nanos -> Duration.ofNanos(nanos.longValue()));
    }

    /** Reads the name of a constant, in any letter case. */
    public static <E extends Enum<E>> Optional<E> choice(String text, Class<E> type) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(text))
                .findFirst();
    }

    /** A constant's name in lower case. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** The size in the largest unit that divides it, such as {@code 4M}. */
    public static String formatSize(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / BITS_PER_UNIT, UNITS.length());
        String suffix = unit == 0 ? "" : UNITS.substring(unit - 1, unit).toUpperCase(Locale.ROOT);
        return (bytes >> (unit * BITS_PER_UNIT)) + suffix;
    }

    /** The time in the largest unit that divides it, such as {@code 90s}. */
    public static String formatDuration(Duration time) {
        long nanos = time.toNanos();
        return NANOS_PER_UNIT.stream()
                .filter(unit -> nanos != 0 && nanos % unit.getValue() == 0)
                .findFirst()
                .map(unit -> nanos / unit.getValue() + unit.getKey())
                .orElse("0s");
    }

    private static Optional<Long> within(Matcher number, long min, long max) {
        String hex = number.group("hex");
        String unit = number.group("unit");
        BigInteger value = hex != null ? new BigInteger(hex, 16) : new BigInteger(number.group("decimal"));
        return Optional.of(unit == null ? value : value.shiftLeft((UNITS.indexOf(unit) + 1) * BITS_PER_UNIT))
                .filter(exact -> exact.bitLength() < Long.SIZE)
                .map(BigInteger::longValue)
                .filter(exact -> exact >= min && exact <= max);
    }
}
