package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.HintTable.HINTIO_DATA_POOL;
import static io.hintio.core.internal.hints.HintTable.HINTIO_LAYOUT_COMPONENTS;
import static io.hintio.core.internal.hints.HintTable.START_IODEVICE;
import static io.hintio.core.internal.hints.HintTable.STRIPING_FACTOR;
import static io.hintio.core.internal.hints.HintTable.STRIPING_UNIT;

import java.util.Optional;
import java.util.Set;

/** Decides whether the striping hints took effect. A file system may accept one layout and give the file another. */
final class LayoutReport {
    static final String LUSTRE = "lustre";
    private static final String CEPH = "ceph";
    private static final Set<String> STRIPING = Set.of(LUSTRE, CEPH, "beegfs");
    private static final String ALL_TARGETS = "-1";

    private LayoutReport() {}

    /** Why no layout can be set for this file; empty if one can. */
    static Optional<String> withoutStripes(FileFacts file) {
        return isStriped(file)
                ? Optional.empty()
                : Optional.of("it needs a striping file system: CephFS, BeeGFS or Lustre; this file is on "
                        + (file.volumeType().isEmpty() ? file.fileSystem() : file.volumeType()));
    }

    /** Why no pool can be chosen for this file; empty if one can. */
    static Optional<String> withoutPools(FileFacts file) {
        return file.driverSetsLayouts()
                ? Optional.empty()
                : Optional.of("the " + file.driver() + " driver leaves a file in its directory's pool");
    }

    /** Whether the file's storage has stripes. That includes a site's own file system type, if it reported a layout. */
    static boolean isStriped(FileFacts file) {
        return STRIPING.contains(file.fileSystem())
                || file.driverSetsLayouts()
                || file.actual().get(STRIPING_FACTOR.name()).isPresent();
    }

    /** Why the file does not have the value asked for; empty if it has, or if this is no striping hint. */
    static Optional<String> notTaken(HintKey<?> key, String asked, FileFacts file) {
        boolean setsLayout = key.equals(STRIPING_UNIT)
                || key.equals(STRIPING_FACTOR)
                || key.equals(START_IODEVICE)
                || key.equals(HINTIO_DATA_POOL);
        if (!setsLayout || !isStriped(file) || asked.equals(key.defaultText())) {
            return Optional.empty();
        }
        if (asked.equals(ALL_TARGETS) && file.fileSystem().equals(CEPH)) {
            return Optional.of("CephFS stripes over objects, so there is no count that means all targets");
        }
        if (key.equals(STRIPING_FACTOR)
                && file.actual().get(HINTIO_LAYOUT_COMPONENTS.name()).isPresent()) {
            return Optional.of("the file has a composite layout");
        }
        Optional<String> real = file.actual().get(key.name());
        if (real.isPresent()) {
            return Optional.of("the file has another layout")
                    .filter(it -> !asked.equals(ALL_TARGETS) && !real.get().equals(asked));
        }
        if (key.equals(STRIPING_UNIT) && file.ranks() != 1) {
            return Optional.empty();
        }
        if (!isOnItsOwnVolume(file)) {
            return Optional.of("this file is really on " + file.volumeType() + ", which has no stripe layout");
        }
        return Optional.of("the file's layout could not be read back")
                .filter(it -> !file.modes().isEmpty());
    }

    /**
     * Whether the file really is on the file system whose rules it uses, which a prefix may have forced on other
     * storage. The kernel reports ceph-fuse only as FUSE, so any FUSE volume passes for CephFS.
     */
    private static boolean isOnItsOwnVolume(FileFacts file) {
        return file.volumeType().equals(file.fileSystem())
                || (file.fileSystem().equals(CEPH) && file.volumeType().startsWith("fuse"));
    }
}
