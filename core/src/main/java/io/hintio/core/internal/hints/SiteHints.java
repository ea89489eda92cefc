package io.hintio.core.internal.hints;

import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.internal.hints.Origin.Level;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The hints that a site gives, in its hint file and its variables, parsed once and merged for each open. Thread-safe. */
public final class SiteHints {
    /** A site that gives no hints. */
    public static final SiteHints NONE = of(new HintFile("", new byte[0], List.of()), Settings.of(Map.of()));

    private static final String CRAY_VARIABLE = "MPICH_MPIIO_HINTS";
    private static final int MOST_CACHED = 256;

    private final HintFile file;
    private final long maxBuffer;
    private final WarningPolicy policy;
    private final List<Rule> rules = new ArrayList<>();
    private final List<Entry> plain;
    private final List<String> warnings;
    private final RomioVariables romio;
    private final Map<Inputs, MergedHints> merged = new ConcurrentHashMap<>();

    private record Inputs(BitSet matchingRules, Info caller, Info group, Info fileSystemDefaults) {
        // Written out, since linking a record's own equals and hashCode would slow the start of every program.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Inputs that
                    && matchingRules.equals(that.matchingRules)
                    && caller.equals(that.caller)
                    && group.equals(that.group)
                    && fileSystemDefaults.equals(that.fileSystemDefaults);
        }

        @Override
        public int hashCode() {
            return matchingRules.hashCode() + 31 * caller.hashCode() + group.hashCode();
        }
    }

    private SiteHints(HintFile file, Settings settings) {
        this.file = file;
        this.maxBuffer = settings.get(HintSettings.MAX_BUFFER);
        this.policy = new WarningPolicy(settings.get(HintSettings.STRICT));
        this.romio = RomioVariables.of(settings);
        List<Problem> problems = new ArrayList<>();
        Origin own = new Origin(Level.OWN_VARIABLE, HintSettings.HINTS.variable(), 0);
        rules.addAll(HintVariable.parse(settings.get(HintSettings.HINTS), own, maxBuffer, problems::add));
        Origin cray = new Origin(Level.CRAY_VARIABLE, CRAY_VARIABLE, 0);
        rules.addAll(HintVariable.parse(settings.variable(CRAY_VARIABLE).orElse(""), cray, maxBuffer, problems::add));

        HintSheet sheet = settings.get(HintSettings.HINT_SYNTAX) == HintSettings.Syntax.ROMIO
                ? new RomioReading(file.name, file.content).sheet(maxBuffer)
                : HintSheet.parse(file.name, file.content, maxBuffer);
        rules.addAll(sheet.rules());
        this.plain = sheet.plain();
        problems.addAll(sheet.problems());
        problems.sort(Comparator.comparingInt(problem -> problem.origin().line()));

        List<String> all = new ArrayList<>(file.warnings);
        problems.forEach(problem -> all.add(problem.warning()));
        this.warnings = WarningPolicy.bounded(all);
    }

    /** Finds, reads and parses the hint file. Blocks. A missing or faulty file yields warnings at the merge. */
    public static SiteHints read(Settings settings) {
        return of(HintFile.find(settings, HintFile.SYSTEM_FILE), settings);
    }

    /** Parses a file that was read elsewhere, with this process's variables. */
    public static SiteHints of(HintFile file, Settings settings) {
        return new SiteHints(file, settings);
    }

    /**
     * Logs what is wrong with the site's hints now, and not at the next merge.
     *
     * @throws io.hintio.core.HintIOException {@code INFO_VALUE} in place of a warning, under {@code HINTIO_STRICT}
     */
    public void announceWarnings() {
        policy.enforce(warnings);
        romio.ignored().forEach(policy::log);
    }

    /** The file that these hints were parsed from. */
    public HintFile file() {
        return file;
    }

    public boolean hasPathRules() {
        return !rules.isEmpty();
    }

    /** Whether {@code hintio_driver} may differ from one path to another. */
    public boolean namesDriverByPath() {
        for (Rule rule : rules) {
            for (Entry entry : rule.entries()) {
                if (entry.name().equals(HintTable.HINTIO_DRIVER.name())) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * The hints for one open. A key that a stronger source set is never overwritten. Does not block, and is a cache
     * look-up when the same rules match and the infos repeat.
     *
     * @throws io.hintio.core.HintIOException {@code INFO_VALUE} in place of a warning, under {@code HINTIO_STRICT}
     */
    public MergedHints merge(String absolutePath, Info caller, Info group, Info fileSystemDefaults) {
        BitSet matching = new BitSet(rules.size());
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i).paths().test(absolutePath)) {
                matching.set(i);
            }
        }
        Inputs inputs = new Inputs(matching, caller, group, fileSystemDefaults);
        MergedHints hints = merged.get(inputs);
        if (hints == null) {
            hints = merge(inputs);
            if (merged.size() >= MOST_CACHED) {
                merged.clear();
            }
            merged.put(inputs, hints);
        }
        return hints;
    }

    private MergedHints merge(Inputs inputs) {
        List<String> found = new ArrayList<>();
        List<Entry> strongestFirst = new ArrayList<>(romio.forced());
        strongestFirst.addAll(read(inputs.caller(), Level.CALLER, found));
        strongestFirst.addAll(read(inputs.group(), Level.GROUP, found));
        for (int i = 0; i < rules.size(); i++) {
            if (inputs.matchingRules().get(i)) {
                strongestFirst.addAll(rules.get(i).entries());
            }
        }
        strongestFirst.addAll(plain);
        // A file system's default above the cap is not the user's mistake. So it is not capped here, where that would
        // give a warning, but later.
        List<Entry> defaults = new Layer(Long.MAX_VALUE, problem -> found.add(problem.warning()))
                .addAll(inputs.fileSystemDefaults(), Level.FILE_SYSTEM);
        found.addAll(warnings);
        policy.enforce(List.copyOf(new LinkedHashSet<>(found)));
        // These variables may be meant for the job's C programs, so they never fail an open, even under HINTIO_STRICT.
        romio.ignored().forEach(policy::log);
        found.addAll(romio.ignored());
        List<String> distinct = List.copyOf(new LinkedHashSet<>(found));
        return MergedHints.of(strongestFirst, defaults, distinct, maxBuffer, policy);
    }

    private List<Entry> read(Info info, Level level, List<String> found) {
        return new Layer(maxBuffer, problem -> found.add(problem.warning())).addAll(info, level);
    }
}
