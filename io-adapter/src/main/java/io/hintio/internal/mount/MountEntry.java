package io.hintio.internal.mount;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.ComponentInfo;
import io.hintio.core.internal.posix.Devices;
import io.hintio.core.internal.posix.PathBytes;
import io.hintio.core.internal.text.Printable;
import io.hintio.spi.Volume;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One line of Linux's mount table.
 *
 * @param id the kernel's number for this mount
 * @param point one character for each byte, since a name need not be text; so is {@code source}
 * @param device the device's {@code major:minor}
 */
public record MountEntry(
        int id, int parentId, String point, String type, String source, String device, Set<String> options) {
    /** The type of a mount that the table does not list. */
    static final String UNKNOWN_TYPE = "unknown";

    /** The fields before the optional ones, which end at a dash; see proc_pid_mountinfo(5). */
    private static final int FIXED_FIELDS = 6;

    private static final Set<String> WITHOUT_FILES =
            Set.of("devtmpfs", "devpts", "mqueue", "hugetlbfs", "autofs", "nsfs", "rpc_pipefs", "cgroup", "cgroup2");
    private static final int UNKNOWN = -1;

    static Optional<MountEntry> parse(String line) {
        List<String> fields = List.of(line.split(" ", -1));
        int dash = fields.subList(Math.min(FIXED_FIELDS, fields.size()), fields.size())
                        .indexOf("-")
                + FIXED_FIELDS;
        if (dash < FIXED_FIELDS || fields.size() < dash + 4) {
            return Optional.empty();
        }
        // The kernel writes blanks and backslashes as octal escapes, just as Java does.
        return Optional.of(new MountEntry(
                Integer.parseInt(fields.get(0)),
                Integer.parseInt(fields.get(1)),
                fields.get(4).translateEscapes(),
                fields.get(dash + 1),
                fields.get(dash + 2).translateEscapes(),
                fields.get(2),
                Set.copyOf(Arrays.asList((fields.get(5) + "," + fields.get(dash + 3)).split(",", -1)))));
    }

    /** Storage that the table does not list. */
    static MountEntry unlisted(String point, String type) {
        return new MountEntry(UNKNOWN, UNKNOWN, point, type, "", "", Set.of());
    }

    /** The storage of a file system that only a driver reaches. */
    static MountEntry unmounted(String fileSystem) {
        return unlisted(fileSystem + ":", fileSystem);
    }

    MountEntry withOptions(Set<String> added) {
        Set<String> more = new HashSet<>(options);
        more.addAll(added);
        return new MountEntry(id, parentId, point, type, source, device, Set.copyOf(more));
    }

    String pointText() {
        return text(point);
    }

    private static String text(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    /** A point that the JVM's locale cannot spell is still reached by its bytes. */
    Path pointPath() {
        return PathBytes.toPath(point);
    }

    /** Whether users keep files here, as they do not in the kernel's own file systems. */
    public boolean holdsData() {
        return !WITHOUT_FILES.contains(type) && !point.matches("/(proc|sys)(/.*)?");
    }

    /** The volume as far as the table tells it, under the name that {@code statfs} would give its type. */
    public Volume volume() {
        String kernelType = switch (type) {
            case "nfs4" -> "nfs";
            case "ext2", "ext3" -> "ext4";
            case "virtiofs" -> "fuse";
            default -> type.startsWith("fuse") ? "fuse" : type;
        };
        return new Volume(kernelType, UNKNOWN, deviceNumber(), type, options);
    }

    /** The number that {@code stat} gives for this device, or -1. */
    long deviceNumber() {
        int colon = device.indexOf(':');
        if (colon < 0) {
            return UNKNOWN;
        }
        return Devices.number(Long.parseLong(device.substring(0, colon)), Long.parseLong(device.substring(colon + 1)));
    }

    public ComponentInfo.Resource asResource(int alignmentBytes) {
        return new ComponentInfo.Resource(
                Printable.of(pointText()), Printable.of(type), Printable.of(text(source)), alignmentBytes);
    }

    // Written out, since linking a record's own equals and hashCode would slow the start of every program.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MountEntry that
                && id == that.id
                && parentId == that.parentId
                && point.equals(that.point)
                && type.equals(that.type)
                && source.equals(that.source)
                && device.equals(that.device)
                && options.equals(that.options);
    }

    @Override
    public int hashCode() {
        return 31 * id + point.hashCode();
    }
}
