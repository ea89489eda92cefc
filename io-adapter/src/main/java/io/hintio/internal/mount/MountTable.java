package io.hintio.internal.mount;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.core.ComponentInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what the kernel says about its mounts. It touches no mounted storage, so a dead server cannot hang it. */
public final class MountTable {
    private static final Path TABLE = Path.of("/proc/self/mountinfo");
    private static final Path BLOCK_DEVICES = Path.of("/sys/dev/block");
    private static final Path BEEGFS_CLIENTS = Path.of("/proc/fs/beegfs");

    /** The option that stands for each line of a BeeGFS client's configuration. */
    private static final Map<String, String> BEEGFS_OPTIONS = Map.of(
            "tuneUseGlobalFileLocks = 1", TrustTable.BEEGFS_GLOBAL_LOCKS,
            "tuneUseGlobalFileLocks = 0", TrustTable.BEEGFS_LOCAL_LOCKS,
            "sysCreateHardlinksAsSymlinks = 0", TrustTable.BEEGFS_HARD_LINKS);

    private MountTable() {}

    /** The mounts that a path can reach; none on another system than Linux. Blocks. */
    public static List<MountEntry> read() throws IOException {
        if (!Files.exists(TABLE)) {
            return List.of();
        }
        List<MountEntry> entries = new ArrayList<>();
        for (MountEntry entry : parse(Files.readString(TABLE, ISO_8859_1))) {
            entries.add(entry.type().equals("beegfs") ? entry.withOptions(beegfsOptions(BEEGFS_CLIENTS)) : entry);
        }
        return entries;
    }

    static List<MountEntry> parse(String table) {
        List<MountEntry> all = new ArrayList<>();
        Map<Integer, List<MountEntry>> children = new HashMap<>();
        for (String line : table.split("\n", -1)) {
            MountEntry entry = MountEntry.parse(line).orElse(null);
            if (entry != null) {
                all.add(entry);
                children.put(entry.id(), new ArrayList<>());
            }
        }
        List<MountEntry> tops = new ArrayList<>();
        for (MountEntry entry : all) {
            (entry.parentId() == entry.id() ? tops : children.getOrDefault(entry.parentId(), tops)).add(entry);
        }
        List<MountEntry> visible = new ArrayList<>();
        addVisible(tops, children, visible);
        return visible;
    }

    /**
     * Adds the mounts that a path can reach. A mount is hidden if another is mounted on the same point, or if a sibling
     * is mounted on a directory above it.
     */
    private static void addVisible(
            List<MountEntry> siblings, Map<Integer, List<MountEntry>> children, List<MountEntry> visible) {
        Set<String> points = pointsOf(siblings);
        for (MountEntry entry : siblings) {
            if (liesBelowAny(entry.point(), points)) {
                continue;
            }
            List<MountEntry> own = children.getOrDefault(entry.id(), List.of());
            if (!pointsOf(own).contains(entry.point())) {
                visible.add(entry);
            }
            addVisible(own, children, visible);
        }
    }

    private static Set<String> pointsOf(List<MountEntry> entries) {
        Set<String> points = new HashSet<>();
        for (MountEntry entry : entries) {
            points.add(entry.point());
        }
        return points;
    }

    private static boolean liesBelowAny(String point, Set<String> points) {
        for (int slash = point.lastIndexOf('/');
                slash >= 0 && point.length() > 1;
                slash = point.lastIndexOf('/', slash - 1)) {
            if (points.contains(point.substring(0, Math.max(1, slash)))) {
                return true;
            }
        }
        return false;
    }

    /**
     * The settings of BeeGFS that decide what it is trusted with, as mount options. It shows them for each client without
     * saying which mount the client serves, so a setting counts only if all clients have it.
     */
    static Set<String> beegfsOptions(Path clients) {
        try (Stream<Path> listed = Files.list(clients)) {
            List<Path> all = listed.filter(Files::isDirectory).toList();
            Map<String, String> shared = new HashMap<>(all.isEmpty() ? Map.of() : BEEGFS_OPTIONS);
            for (Path client : all) {
                shared.keySet().retainAll(Files.readAllLines(client.resolve("config"), ISO_8859_1));
            }
            return Set.copyOf(shared.values());
        } catch (IOException unknown) {
            return Set.of();
        }
    }

    /** The block device under a mount, if there is one. Blocks. */
    public static Optional<ComponentInfo.Resource> blockDevice(MountEntry mount) throws IOException {
        Path link = BLOCK_DEVICES.resolve(mount.device());
        if (!Files.exists(link)) {
            return Optional.empty();
        }
        Path node = link.toRealPath();
        Path disk = Files.exists(node.resolve("partition")) ? node.resolve("..") : node;
        String blockSize = Files.readString(disk.resolve("queue/logical_block_size"));
        return Optional.of(new ComponentInfo.Resource(
                "/dev/" + node.getFileName(), "block", "", Integer.parseInt(blockSize.strip())));
    }
}
