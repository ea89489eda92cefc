package io.hintio.core.internal.devices;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.core.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The core whose device a process uses.
 *
 * @param origin where the number came from, in words
 */
public record CoreChoice(int core, String origin) {
    private static final Path PROCESS_STATUS = Path.of("/proc/self/status");
    private static final Pattern ONE_CPU = Pattern.compile("^Cpus_allowed_list:\\s*([0-9]+)$", Pattern.MULTILINE);

    // The variables of an mpiexec come before Slurm's, since an mpiexec inside a Slurm job inherits those too.
    private static final List<String> RANK_ON_NODE = List.of(
            "OMPI_COMM_WORLD_LOCAL_RANK",
            "MPI_LOCALRANKID",
            "MV2_COMM_WORLD_LOCAL_RANK",
            "PALS_LOCAL_RANKID",
            "SLURM_LOCALID");

    /** The CPU that this process is confined to, if it is just one. Reads a file. */
    public static OptionalInt pinnedCpu() throws IOException {
        if (!Files.exists(PROCESS_STATUS)) {
            return OptionalInt.empty();
        }
        Matcher cpu = ONE_CPU.matcher(Files.readString(PROCESS_STATUS, ISO_8859_1));
        return cpu.find() ? OptionalInt.of(Integer.parseInt(cpu.group(1))) : OptionalInt.empty();
    }

    /**
     * Chooses the core from the first of these that exists: {@code HINTIO_CORE}, the CPU that the process is pinned to,
     * its rank on the node within the group, and its rank on the node according to the launcher.
     */
    public static CoreChoice of(Settings settings, OptionalInt pinnedCpu, OptionalInt rankOnNode) {
        int set = settings.get(DeviceSettings.CORE);
        if (set != DeviceSettings.AUTOMATIC) {
            return new CoreChoice(set, DeviceSettings.CORE.variable());
        }
        if (pinnedCpu.isPresent()) {
            return new CoreChoice(pinnedCpu.getAsInt(), "the CPU that the process is pinned to");
        }
        if (rankOnNode.isPresent()) {
            return new CoreChoice(rankOnNode.getAsInt(), "the rank on the node");
        }
        return RANK_ON_NODE.stream()
                .map(variable -> fromLauncher(settings, variable))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(new CoreChoice(0, "the default"));
    }

    private static Optional<CoreChoice> fromLauncher(Settings settings, String variable) {
        return settings.variable(variable)
                .filter(text -> text.matches("[0-9]{1,6}"))
                .map(text -> new CoreChoice(Integer.parseInt(text), variable));
    }
}
