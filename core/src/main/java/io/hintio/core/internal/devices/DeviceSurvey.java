package io.hintio.core.internal.devices;

import io.hintio.core.DeviceReport;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Checks both map files, and the directories that they name on this host, and goes on after a fault. */
public final class DeviceSurvey {
    private final HostName host;
    private final Set<String> problems = new LinkedHashSet<>();
    private final Set<Path> directories = new LinkedHashSet<>();
    private final Map<Path, String> faults;

    /** The maps as they were read. Each supplier throws what went wrong with its file. */
    public record Maps(Supplier<LocalMap> local, Supplier<PairMap> pairs) {}

    private DeviceSurvey(HostName host, Map<Path, String> faults) {
        this.host = host;
        this.faults = faults;
    }

    /** The directories that the caller has to examine for {@link #of}. */
    public static Set<Path> directories(Maps maps, HostName host, CoreChoice core) {
        DeviceSurvey survey = new DeviceSurvey(host, Map.of());
        survey.report(maps, core);
        return survey.directories;
    }

    /** {@code faults} says what is wrong with each unusable directory, as the end of a sentence about it. */
    public static DeviceReport of(Maps maps, HostName host, CoreChoice core, Map<Path, String> faults) {
        return new DeviceSurvey(host, faults).report(maps, core);
    }

    private DeviceReport report(Maps maps, CoreChoice core) {
        Optional<LocalMap> local = attempt(maps.local);
        PairMap pairs = attempt(maps.pairs).orElse(PairMap.EMPTY);
        List<DeviceReport.Entry> devices =
                local.map(map -> describe(map, pairs, core.core())).orElse(List.of());
        return new DeviceReport(host.text(), core.core(), core.origin(), devices, List.copyOf(problems));
    }

    private List<DeviceReport.Entry> describe(LocalMap local, PairMap pairs, int core) {
        Optional<LocalMap.Entry> chosen = attempt(() -> local.deviceOf(host, core));
        List<DeviceReport.Entry> devices = new ArrayList<>();
        for (LocalMap.Entry entry : attempt(() -> local.entriesOf(host)).orElse(List.of())) {
            if (isOverridden(entry, local)) {
                continue;
            }
            checkDirectory(entry.directory(), entry.position() + ": the device ");
            List<Device> partners = attempt(() -> pairs.partnersOf(new Device(host, entry.directory())))
                    .orElse(List.of());
            partners.stream()
                    .filter(partner -> partner.host().matches(host))
                    .forEach(partner -> checkDirectory(partner.directory(), "the partner device "));
            devices.add(new DeviceReport.Entry(
                    entry.cores().toString(),
                    entry.directory(),
                    entry.position().file() + ":" + entry.position().line(),
                    partners.stream().map(Device::toString).toList(),
                    chosen.equals(Optional.of(entry))));
        }
        return devices;
    }

    /**
     * Whether this is a record for every host ({@code *}) whose cores are all covered by a record for this host. Its
     * directory then need not exist here.
     */
    private boolean isOverridden(LocalMap.Entry entry, LocalMap local) {
        return entry.host().isAny()
                && local.entriesOf(host).stream()
                        .anyMatch(own -> !own.host().isAny()
                                && own.cores().contains(entry.cores().first())
                                && own.cores().contains(entry.cores().last()));
    }

    private void checkDirectory(Path directory, String subject) {
        directories.add(directory);
        String fault = faults.get(directory);
        if (fault != null) {
            problems.add(Printable.of(subject + directory + fault));
        }
    }

    private <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (HintIOException e) {
            problems.add(Printable.of(e.reason()));
            return Optional.empty();
        }
    }
}
