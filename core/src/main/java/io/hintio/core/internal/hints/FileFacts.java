package io.hintio.core.internal.hints;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is known about one file, from which a report tells applied hints from unused ones.
 *
 * @param driver the driver's name
 * @param fileSystem the file-system component's name, such as {@code ufs}
 * @param volumeType the kernel's name for the volume's type, such as {@code ext4}; may be empty
 * @param modes the modes of the open; empty if the path is only being explained, when any mode is possible
 * @param ranks the size of the opening group; 0 if unknown
 * @param refused by a hint's name, why this file cannot honour it
 * @param actual values that the file really has, which replace those asked for
 * @param warnings warnings from the open, to follow those of the merge
 * @param driverSetsLayouts whether the driver gives new files their stripes and pool
 */
public record FileFacts(
        String driver,
        String fileSystem,
        String volumeType,
        Set<Mode> modes,
        int ranks,
        Map<String, String> refused,
        Info actual,
        List<String> warnings,
        boolean driverSetsLayouts) {}
