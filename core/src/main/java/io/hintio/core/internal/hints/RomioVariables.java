package io.hintio.core.internal.hints;

import io.hintio.core.Settings;
import io.hintio.core.internal.hints.Origin.Level;
import io.hintio.core.internal.text.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What ROMIO's tuning variables ask for.
 *
 * @param forced hints that beat every other source, as they do in ROMIO
 * @param ignored a warning for each variable that is set and does nothing
 */
record RomioVariables(List<Entry> forced, List<String> ignored) {
    private static final String ONE_ALGORITHM = "hintio has one two-phase algorithm, without one-sided messages";
    private static final String GPFS_DRIVER = "it tunes ROMIO's GPFS driver";
    private static final String CHUNKS = "hintio does not cut direct transfers into chunks of a set size";

    private static final List<Unused> UNUSED = List.of(
            new Unused("ROMIO_READ_AGGMETHOD", "0", ONE_ALGORITHM),
            new Unused("ROMIO_WRITE_AGGMETHOD", "0", ONE_ALGORITHM),
            new Unused("ROMIO_ONESIDED_NO_RMW", "0", ONE_ALGORITHM),
            new Unused("ROMIO_ONESIDED_ALWAYS_RMW", "0", ONE_ALGORITHM),
            new Unused("ROMIO_ONESIDED_INFORM_RMW", "0", ONE_ALGORITHM),
            new Unused("ROMIO_TUNEGATHER", "1", ONE_ALGORITHM),
            new Unused("MPIO_DIRECT_READ_CHUNK_SIZE", "0", CHUNKS),
            new Unused("MPIO_DIRECT_WRITE_CHUNK_SIZE", "0", CHUNKS),
            new Unused("ROMIO_GPFS_FREE_LOCKS", "", GPFS_DRIVER),
            new Unused("ROMIO_GPFS_DECLARE_ACCESS", "", GPFS_DRIVER),
            new Unused("GPFSMPIO_COMM", "0", GPFS_DRIVER),
            new Unused("GPFSMPIO_TIMING", "0", GPFS_DRIVER),
            new Unused("GPFSMPIO_TUNEBLOCKING", "1", GPFS_DRIVER),
            new Unused("GPFSMPIO_P2PCONTIG", "0", GPFS_DRIVER),
            new Unused("GPFSMPIO_BALANCECONTIG", "0", GPFS_DRIVER),
            new Unused("GPFSMPIO_DEVNULLIO", "0", "hintio always reads and writes the file"));

    private record Unused(String variable, String romioDefault, String reason) {}

    static RomioVariables of(Settings settings) {
        RomioVariables found = new RomioVariables(new ArrayList<>(), new ArrayList<>());
        found.readSwitch(settings, "MPIO_DIRECT_READ", HintTable.DIRECT_READ);
        found.readSwitch(settings, "MPIO_DIRECT_WRITE", HintTable.DIRECT_WRITE);
        for (Unused unused : UNUSED) {
            valueOf(settings, unused.variable())
                    .filter(value -> !value.equals(unused.romioDefault()))
                    .ifPresent(value -> found.ignore(unused.variable(), value, unused.reason()));
        }
        return found;
    }

    /** In ROMIO such a variable can only turn direct I/O on, so {@code false} leaves it to the hints. */
    private void readSwitch(Settings settings, String variable, HintKey<Boolean> hint) {
        String value = valueOf(settings, variable).orElse("false");
        if (value.equals("true") || value.equals("TRUE")) {
            forced.add(Entry.of(hint, true, new Origin(Level.ROMIO_VARIABLE, variable, 0))
                    .withRemark(variable + " beats every hint"));
        } else if (Scalars.bool(value).orElse(true)) {
            ignore(variable, value, "as in ROMIO, only true or TRUE turns it on");
        }
    }

    private void ignore(String variable, String value, String reason) {
        Origin origin = new Origin(Level.ROMIO_VARIABLE, variable, 0);
        ignored.add(new Problem(origin, "\"" + Problem.clip(value) + "\" is not applied: " + reason, "").warning());
    }

    private static Optional<String> valueOf(Settings settings, String variable) {
        return settings.variable(variable).filter(value -> !value.isBlank());
    }
}
