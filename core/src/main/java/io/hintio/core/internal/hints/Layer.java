package io.hintio.core.internal.hints;

import io.hintio.core.Info;
import io.hintio.core.internal.text.InfoLimits;
import io.hintio.core.internal.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Validates the hints of one source as they are added. The first value for a key wins. */
final class Layer {
    private final Map<String, Entry> seen = new HashMap<>();
    private final long maxBuffer;
    private final Consumer<Problem> problems;

    Layer(long maxBuffer, Consumer<Problem> problems) {
        this.maxBuffer = maxBuffer;
        this.problems = problems;
    }

    List<Entry> addAll(Info info, Origin.Level level) {
        List<Entry> entries = new ArrayList<>();
        info.asMap().forEach((name, text) -> entries.addAll(add(name, text, Origin.of(level))));
        return entries;
    }

    /** The entries that this key and value set: none for a duplicate, two for an alias of two hints. */
    List<Entry> add(String name, String text, Origin origin) {
        List<HintKey<?>> keys = HintTable.find(name);
        if (keys.isEmpty()) {
            return addUnknown(name, text, origin);
        }
        List<Entry> entries = new ArrayList<>();
        for (HintKey<?> key : keys) {
            read(key, name, text, origin).filter(this::isFirst).ifPresent(entries::add);
        }
        return entries;
    }

    /** Keeps a key that sets no hint, so that a report can show it. */
    List<Entry> addUnknown(String name, String text, Origin origin) {
        if (name.length() > InfoLimits.MAX_KEY_LENGTH) {
            String message =
                    "the key " + Problem.clip(name) + " is longer than " + InfoLimits.MAX_KEY_LENGTH + " characters";
            problems.accept(new Problem(origin, message, ""));
            return List.of();
        }
        if (text.length() > InfoLimits.MAX_VALUE_LENGTH) {
            problems.accept(new Problem(origin, tooLong(name), ""));
            return List.of();
        }
        Spelling.nearest(name, HintTable.names())
                .ifPresent(near -> problems.accept(new Problem(
                        origin, name + " is not a known hint (did you mean " + near + "?)", Repair.line(near, text))));
        Entry entry = Entry.unknown(name, text, origin);
        return isFirst(entry) ? List.of(entry) : List.of();
    }

    private <T> Optional<Entry> read(HintKey<T> key, String name, String text, Origin origin) {
        boolean fits = text.length() <= InfoLimits.MAX_VALUE_LENGTH;
        Optional<T> value = fits ? key.parse(text) : Optional.empty();
        if (value.isEmpty()) {
            String why = fits
                    ? name + " cannot be \"" + Problem.clip(text) + "\": expected " + key.type.accepted()
                    : tooLong(name);
            boolean first = !seen.containsKey(key.name());
            problems.accept(new Problem(origin, why, first ? Repair.line(name, text) : ""));
            return first ? Optional.of(Entry.defaultOf(key).standingInFor(origin, why)) : Optional.empty();
        }
        Entry entry = Entry.of(key, value.get(), origin);
        Entry capped = cap(key, entry, maxBuffer);
        if (!capped.text().equals(entry.text()) && !seen.containsKey(key.name())) {
            problems.accept(new Problem(origin, name + " is " + capped.remark(), key.name() + " " + capped.text()));
        }
        return Optional.of(capped);
    }

    static Entry cap(HintKey<?> key, Entry entry, long maxBuffer) {
        if (!key.isBuffer() || (Long) entry.value() <= maxBuffer) {
            return entry;
        }
        String remark = "capped from " + entry.text() + " to " + maxBuffer + " by HINTIO_MAX_BUFFER";
        return new Entry(entry.name(), String.valueOf(maxBuffer), maxBuffer, entry.origin(), true, remark);
    }

    private boolean isFirst(Entry entry) {
        Entry first = seen.putIfAbsent(entry.name(), entry);
        if (first != null && !(first.valid() && first.text().equals(entry.text()))) {
            String place = first.origin().line() == 0
                    ? ""
                    : " on line " + first.origin().line();
            String message = entry.name() + " is already set" + place + "; the first value wins, and "
                    + Problem.clip(entry.text()) + " is ignored";
            problems.accept(new Problem(entry.origin(), message, ""));
        }
        return first == null;
    }

    private static String tooLong(String name) {
        return "the value of " + name + " is longer than " + InfoLimits.MAX_VALUE_LENGTH + " characters";
    }
}
