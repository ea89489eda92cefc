package io.hintio.internal.open;

import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.FileFacts;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.InfoLimits;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.Locking;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.Location;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Builds the report of what became of each hint, for an open file or for a name that is not open. */
public final class Report {
    private Report() {}

    /** {@code actual} has the values that the file really has, which replace those asked for. */
    public static Hints ofFile(OpenFile file, Info actual, List<String> warnings) {
        FileSpec spec = file.spec();
        Info named = spec.name().length() > InfoLimits.MAX_VALUE_LENGTH ? actual : actual.with("filename", spec.name());
        return file.hints()
                .report(new FileFacts(
                        spec.driver().name(),
                        spec.fileSystem().name(),
                        spec.volume().type(),
                        spec.modes(),
                        spec.ranks(),
                        file.refused(),
                        withMeans(
                                named,
                                spec.location(),
                                spec.transfers(),
                                file.locks().locking()),
                        withOwn(spec.location(), warnings),
                        spec.fileSystem().driverSetsLayouts()));
    }

    /** The report for a name that is not open. No hint is reported as unused because of a mode or a group size. */
    static Hints ofName(OpenPlan plan, Drivers.Choice choice, Info layout) {
        Location location = plan.location();
        Locking locking = Locking.of(choice.driver(), plan.localLocks());
        Map<String, String> refused = new LinkedHashMap<>(choice.refused());
        refused.putAll(plan.refusedByMount());
        refused.putAll(WriteSieving.refusal(plan.hints(), locking));
        return plan.hints()
                .report(new FileFacts(
                        choice.driver().name(),
                        location.fileSystem().name(),
                        location.volume().type(),
                        Set.of(),
                        0,
                        refused,
                        withMeans(layout, location, choice.transfers(), locking),
                        withOwn(location, List.of()),
                        location.fileSystem().driverSetsLayouts()));
    }

    private static Info withMeans(Info actual, Location location, String transfers, Locking locking) {
        String point = location.mount().point();
        Info all = actual.with(
                        HintTable.HINTIO_MOUNT.name(),
                        point.substring(0, Math.min(point.length(), InfoLimits.MAX_VALUE_LENGTH)))
                .with(HintTable.HINTIO_LOCKS.name(), locking.describe())
                .with(HintTable.HINTIO_TRUST.name(), location.mount().trust().describe());
        return transfers.isEmpty() ? all : all.with(HintTable.HINTIO_TRANSFERS.name(), transfers);
    }

    private static List<String> withOwn(Location location, List<String> warnings) {
        return location.warning().isEmpty()
                ? warnings
                : Stream.concat(Stream.of(location.warning()), warnings.stream())
                        .toList();
    }
}
