package io.hintio.core.internal.hints;

import io.hintio.core.internal.text.Scalars;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the values of a hint are read and written. Whatever {@code formatter} writes, {@code parser} reads back. */
record HintType<T>(String name, String accepted, Function<String, Optional<T>> parser, Function<T, String> formatter) {
    private static final long MAX_LENGTH = 1L << 40;

    /** A size that hintio allocates, and which {@code HINTIO_MAX_BUFFER} therefore caps. */
    static final HintType<Long> BUFFER = new HintType<>(
            "buffer size",
            "a positive size, such as 4194304 or 4M",
            text -> Scalars.size(text, 1, Long.MAX_VALUE),
            String::valueOf);

    static final HintType<Long> LENGTH = new HintType<>(
            "size",
            "a size from 0 to 1T, such as 1048576 or 1M",
            text -> Scalars.size(text, 0, MAX_LENGTH),
            String::valueOf);

    static final HintType<Duration> DURATION = new HintType<>(
            "duration",
            "a time in seconds or with ms, s, m or h, such as 30s",
            Scalars::duration,
            Scalars::formatDuration);

    static final HintType<Boolean> BOOLEAN = new HintType<>("boolean", "true or false", Scalars::bool, String::valueOf);

    static final HintType<Toggle> TOGGLE =
            new HintType<>("toggle", "enable, disable or automatic", HintType::toggle, Scalars::word);

    static final HintType<String> TEXT = new HintType<>("text", "any text", Optional::of, text -> text);

    static final HintType<String> NAME =
            new HintType<>("name", "a name", text -> Optional.of(text.toLowerCase(Locale.ROOT)), text -> text);

    static final HintType<Integer> PERMISSIONS = new HintType<>(
            "octal",
            "octal permission bits from 0000 to 0777",
            text -> Optional.of(text)
                    .filter(bits -> bits.matches("0*[0-7]{1,3}"))
                    .map(bits -> Integer.parseInt(bits, 8)),
            bits -> Integer.toOctalString(010000 | bits).substring(1));

    static final HintType<Set<AccessStyle>> STYLES = new HintType<>(
            "list",
            "a comma-separated list of " + words(Arrays.stream(AccessStyle.values()), ", ")
                    + ", with at most one of the last three",
            HintType::styles,
            styles -> words(styles.stream(), ","));

    static HintType<Integer> integer(int min, int max) {
        String accepted = "a whole number from " + min + (max == Integer.MAX_VALUE ? " up" : " to " + max);
        return new HintType<>("integer", accepted, text -> Scalars.integer(text, min, max), String::valueOf);
    }

    static HintType<Integer> atLeast(int min) {
        return integer(min, Integer.MAX_VALUE);
    }

    private static Optional<Toggle> toggle(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "automatic", "auto" -> Optional.of(Toggle.AUTOMATIC);
            case "requested" -> Optional.of(Toggle.ENABLE);
            default -> Scalars.bool(text).map(on -> on ? Toggle.ENABLE : Toggle.DISABLE);
        };
    }

    private static Optional<Set<AccessStyle>> styles(String text) {
        Set<AccessStyle> styles = EnumSet.noneOf(AccessStyle.class);
        for (String word :
                Stream.of(text.split("[,\\s]+")).filter(it -> !it.isEmpty()).toList()) {
            Optional<AccessStyle> style = Scalars.choice(word, AccessStyle.class);
            if (style.isEmpty()) {
                return Optional.empty();
            }
            styles.add(style.get());
        }
        long orders = Stream.of(AccessStyle.SEQUENTIAL, AccessStyle.REVERSE_SEQUENTIAL, AccessStyle.RANDOM)
                .filter(styles::contains)
                .count();
        return orders > 1 ? Optional.empty() : Optional.of(Collections.unmodifiableSet(styles));
    }

    private static String words(Stream<AccessStyle> styles, String separator) {
        return styles.map(Scalars::word).collect(Collectors.joining(separator));
    }
}
