package io.hintio.internal.mount;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ComponentInfo.Resource;
import io.hintio.core.internal.text.Printable;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of Linux's mount table. Nothing here touches the mounted storage, so a dead server cannot hang a listing.
 *
 * @param device the device's {@code major:minor}
 */
public record Mount(String point, String type, String source, String device) {
    private static final Path TABLE = Path.of("/proc/self/mountinfo");
    private static final Path BLOCK_DEVICES = Path.of("/sys/dev/block");
    private static final Pattern LINE = Pattern.compile("\\d+ \\d+ (\\d+:\\d+) \\S+ (\\S+) .*? - (\\S+) (\\S*) .*");
    private static final Pattern KERNELS_OWN = Pattern.compile("/(proc|sys)(/.*)?");
    private static final Set<String> WITHOUT_FILES =
            Set.of("devtmpfs", "devpts", "mqueue", "hugetlbfs", "autofs", "nsfs", "rpc_pipefs", "cgroup", "cgroup2");
    private static final int UNKNOWN = -1;

    /** The mounts that can hold data; none on another system than Linux. Blocks. */
    public static List<Mount> all() throws IOException {
        return Files.exists(TABLE) ? parse(new String(Files.readAllBytes(TABLE), UTF_8)) : List.of();
    }

    static List<Mount> parse(String table) {
        // A later mount on the same point hides the earlier one.
        Map<String, Mount> visible = new LinkedHashMap<>();
        table.lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                // The kernel writes blanks and backslashes as octal escapes, just as Java does.
                .map(line -> new Mount(
                        line.group(2).translateEscapes(),
                        line.group(3),
                        line.group(4).translateEscapes(),
                        line.group(1)))
                .forEach(mount -> visible.put(mount.point, mount));
        return visible.values().stream()
                .filter(mount -> !WITHOUT_FILES.contains(mount.type))
                .filter(mount -> !KERNELS_OWN.matcher(mount.point).matches())
                .toList();
    }

    /** The volume, under the name that {@code statfs} would give its type. */
    public Volume volume() {
        return new Volume(type.equals("nfs4") ? "nfs" : type, UNKNOWN, UNKNOWN);
    }

    public Resource asResource(int alignmentBytes) {
        return new Resource(Printable.of(point), Printable.of(type), Printable.of(source), alignmentBytes);
    }

    /** The block device under this mount, if there is one. Blocks. */
    public Optional<Resource> blockDevice() throws IOException {
        Path link = BLOCK_DEVICES.resolve(device);
        if (!Files.exists(link)) {
            return Optional.empty();
        }
        Path node = link.toRealPath();
        Path disk = Files.exists(node.resolve("partition")) ? node.resolve("..") : node;
        String blockSize = Files.readString(disk.resolve("queue/logical_block_size"));
        return Optional.of(
                new Resource("/dev/" + node.getFileName(), "block", "", Integer.parseInt(blockSize.strip())));
    }
}
