package io.hintio.core.internal.hints;

import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintKey.Trait;
import io.hintio.core.internal.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value of every hint for one open, with its source. Immutable. */
public final class MergedHints {
    private final Entry[] known;
    private final Map<String, Entry> unknown;
    private final List<String> warnings;
    private final long maxBuffer;
    private final WarningPolicy policy;
    private volatile @Nullable Info values;
    private volatile @Nullable Info agreed;
    private volatile @Nullable String agreedText;

    private MergedHints(
            Entry[] known, Map<String, Entry> unknown, List<String> warnings, long maxBuffer, WarningPolicy policy) {
        this.known = known;
        this.unknown = unknown;
        this.warnings = warnings;
        this.maxBuffer = maxBuffer;
        this.policy = policy;
    }

    static MergedHints of(
            List<Entry> strongestFirst,
            List<Entry> fileSystemDefaults,
            List<String> warnings,
            long maxBuffer,
            WarningPolicy policy) {
        Map<String, Entry> winners = new LinkedHashMap<>();
        for (Entry entry : strongestFirst) {
            winners.putIfAbsent(entry.name(), entry);
        }
        Map<String, Entry> defaults = new LinkedHashMap<>();
        for (Entry entry : fileSystemDefaults) {
            defaults.put(entry.name(), entry);
        }

        Entry[] known = new Entry[HintTable.rows().size()];
        for (HintKey<?> key : HintTable.rows()) {
            Entry own = defaults.remove(key.name());
            Entry fallback = Layer.cap(key, own == null ? Entry.defaultOf(key) : own, maxBuffer);
            Entry set = winners.remove(key.name());
            if (set == null) {
                known[key.index] = fallback;
            } else {
                known[key.index] = set.valid() ? set : fallback.standingInFor(set.origin(), set.remark());
            }
        }
        defaults.forEach(winners::putIfAbsent);
        couple(known);
        return new MergedHints(known, winners, warnings, maxBuffer, policy);
    }

    /**
     * Applies {@code romio_no_indep_rw}, which turns two-phase I/O on. It does not override a {@code romio_cb_read} or
     * {@code romio_cb_write} from an equally strong or stronger source.
     */
    private static void couple(Entry[] known) {
        Entry promise = known[HintTable.ROMIO_NO_INDEP_RW.index];
        for (HintKey<Toggle> key : List.of(HintTable.ROMIO_CB_READ, HintTable.ROMIO_CB_WRITE)) {
            if (promise.value().equals(true) && promise.origin().isStrongerThan(known[key.index].origin())) {
                known[key.index] =
                        Entry.of(key, Toggle.ENABLE, promise.origin()).withRemark("implied by romio_no_indep_rw");
            }
        }
    }

    /** The value in force. */
    @SuppressWarnings("unchecked") // The slot of a key only ever holds a value that this key parsed.
    public <T> T get(HintKey<T> key) {
        return (T) known[key.index].value();
    }

    /** The source of the value in force, which is a default if the text that was set is invalid. */
    public Hint.Source source(HintKey<?> key) {
        Entry entry = known[key.index];
        return entry.valid() ? entry.origin().level().source : Hint.Source.DEFAULT;
    }

    /** As {@link #update(Info, Info)}, for a file that has no values of its own. */
    public MergedHints update(Info info) {
        return update(info, Info.empty());
    }

    /**
     * These hints with the named keys overwritten and the rest kept, as {@code setInfo} does. A hint that is fixed at
     * open stays, with a warning unless the info merely repeats it.
     *
     * @param actual the values that the file really has. An info made from the file's report holds these, and not the
     *     values that were asked for.
     * @throws HintIOException {@code INFO_VALUE} if any value is invalid
     */
    public MergedHints update(Info info, Info actual) {
        List<String> found = new ArrayList<>();
        List<Entry> changes =
                new Layer(maxBuffer, problem -> found.add(problem.warning())).addAll(info, Origin.Level.CALLER);
        requireValid(changes);
        policy.enforce(found);

        Entry[] nextKnown = known.clone();
        Map<String, Entry> nextUnknown = new LinkedHashMap<>(unknown);
        for (Entry change : changes) {
            List<HintKey<?>> keys = HintTable.find(change.name());
            if (keys.isEmpty()) {
                nextUnknown.put(change.name(), change);
                continue;
            }
            HintKey<?> key = keys.get(0);
            String current = actual.get(key.name()).orElse(known[key.index].text());
            if (!key.is(Trait.FIXED)) {
                nextKnown[key.index] = change;
            } else if (!change.text().equals(current)) {
                String remark = "unchanged: it is fixed at open, so " + Problem.clip(change.text()) + " is ignored";
                String warning = new Problem(change.origin(), key + " is " + remark, "").warning();
                nextKnown[key.index] = known[key.index].withRemark(remark);
                found.add(warning);
                policy.log(warning);
            }
        }
        found.addAll(warnings);
        return new MergedHints(nextKnown, nextUnknown, WarningPolicy.bounded(found), maxBuffer, policy);
    }

    /**
     * Checks an info that is to be kept for later opens, as a group's is.
     *
     * @throws HintIOException {@code INFO_VALUE} if any value is invalid
     */
    public static void validate(Info info) {
        requireValid(new Layer(Long.MAX_VALUE, problem -> {}).addAll(info, Origin.Level.GROUP));
    }

    /** The old info with the new one's hints overwritten, under whatever alias or letter case either names them. */
    public static Info overwrite(Info old, Info changes) {
        Map<String, String> merged = new LinkedHashMap<>();
        for (Info info : List.of(old, changes)) {
            new Layer(Long.MAX_VALUE, problem -> {})
                    .addAll(info, Origin.Level.GROUP)
                    .forEach(entry -> merged.put(entry.name(), entry.text()));
        }
        return Info.of(merged);
    }

    private static void requireValid(List<Entry> entries) {
        for (Entry entry : entries) {
            if (!entry.valid()) {
                throw new HintIOException(ErrorClass.INFO_VALUE, entry.remark() + "; no hint was changed");
            }
        }
    }

    /** The values on which all ranks of a group must agree, in canonical order and spelling. */
    public Info mustAgree() {
        Info found = agreed;
        if (found == null) {
            found = findAgreed();
            agreed = found;
        }
        return found;
    }

    /** {@link #mustAgree} as one text, which is equal only for equal values. */
    public String agreedText() {
        String text = agreedText;
        if (text == null) {
            text = String.join("\0", mustAgree().asMap().values());
            agreedText = text;
        }
        return text;
    }

    private Info findAgreed() {
        Map<String, String> texts = new LinkedHashMap<>();
        for (HintKey<?> key : HintTable.rows()) {
            if (key.is(Trait.AGREED)) {
                texts.put(key.name(), known[key.index].text());
            }
        }
        return Info.of(texts);
    }

    /** Every hint that has a value, in canonical spelling. */
    public Info values() {
        Info all = values;
        if (all == null) {
            Map<String, String> texts = new LinkedHashMap<>();
            List<Entry> entries = new ArrayList<>(List.of(known));
            entries.addAll(unknown.values());
            for (Entry entry : entries) {
                if (!entry.text().isEmpty()) {
                    texts.put(entry.name(), entry.text());
                }
            }
            all = Info.of(texts);
            values = all;
        }
        return all;
    }

    /** What these hints do for one file. */
    public Hints report(FileFacts facts) {
        return new HintReport(this, facts).build();
    }

    /** Logs that a file cannot honour a hint, once however many files say the same, and returns the warning. */
    public String warnRefused(String hint, String reason) {
        String warning = Printable.of(hint + " is not applied: " + reason);
        policy.log(warning);
        return warning;
    }

    /** Whether {@code HINTIO_STRICT} is set. */
    public boolean isStrict() {
        return policy.isStrict();
    }

    Entry entry(HintKey<?> key) {
        return known[key.index];
    }

    Collection<Entry> unknown() {
        return unknown.values();
    }

    List<String> warnings() {
        return warnings;
    }
}
