package io.hintio.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A file call that goes round the drivers has no mount, no deadline and no counter. */
class DriverSeamTest {
    private static final Set<String> FILE_CLASSES = Set.of(
            "java.io.File",
            "java.io.FileInputStream",
            "java.io.FileOutputStream",
            "java.io.FileReader",
            "java.io.FileWriter",
            "java.io.RandomAccessFile",
            "java.nio.channels.AsynchronousFileChannel",
            "java.nio.channels.FileChannel",
            "java.nio.file.FileStore",
            "java.nio.file.Files",
            "java.nio.file.spi.FileSystemProvider");

    private static final Set<String> FILE_METHODS = Set.of(
            "java.nio.file.FileSystem.getFileStores",
            "java.nio.file.FileSystem.newWatchService",
            "java.nio.file.FileSystem.provider",
            "java.nio.file.Path.register",
            "java.nio.file.Path.toFile",
            "java.nio.file.Path.toRealPath");

    /** The one file system type that is made of JDK calls. */
    private static final Set<String> LAYOUTS = Set.of("io.hintio.internal.mount.GpfsBlocks");

    /** These calls only make a mounted client drop its caches, and one of them must look like another program's open. */
    private static final Set<String> CACHE_PROBES = Set.of("io.hintio.internal.mount.HiddenCaches");

    /** The first reads hint files and device maps, on their mount. The others read /proc and /sys. */
    private static final Set<String> CONFIGURATION_READERS = Set.of(
            "io.hintio.core.internal.text.SmallFile",
            "io.hintio.core.internal.devices.CoreChoice",
            "io.hintio.group.internal.GroupSettings",
            "io.hintio.internal.mount.MountTable");

    /** Ranks meet in a directory to form their group, which needs no {@code HintIO}. */
    private static final Set<String> RENDEZVOUS = Set.of("io.hintio.group.internal.meeting.RendezvousFiles");

    /** The memory that the ranks of one host share is a file without a name, on a tmpfs. */
    private static final Set<String> SHARED_MEMORY = Set.of("io.hintio.internal.memory.SharedMemory");

    /** The provider extends the JDK's classes, and hands the JDK what docs/provider.md lists. */
    private static final Set<String> PROVIDER = Set.of(
            "io.hintio.provider.internal.ChannelFile",
            "io.hintio.provider.internal.ChannelTransfers",
            "io.hintio.provider.internal.HintFileSystemProvider",
            "io.hintio.provider.internal.JdkCalls",
            "io.hintio.provider.internal.ProviderAsynchronousChannel",
            "io.hintio.provider.internal.ProviderFileChannel",
            "io.hintio.provider.internal.ProviderFileSystem",
            "io.hintio.provider.internal.ProviderPath");

    /** The match is exact, so that a class which no longer needs its exception loses it. */
    @Test
    void onlyDriversAndReadersOfConfigurationMakeTheJdksFileCalls() {
        Set<String> callers = new TreeSet<>();
        for (JavaClass type : Product.CLASSES) {
            if (isAboveTheDrivers(type) && type.getAccessesFromSelf().stream().anyMatch(DriverSeamTest::isFileCall)) {
                callers.add(type.getName().replaceFirst("\\$.*", ""));
            }
        }
        assertThat(callers)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(LAYOUTS, CACHE_PROBES, CONFIGURATION_READERS, RENDEZVOUS, SHARED_MEMORY, PROVIDER)
                                .flatMap(Set::stream)
                                .toList());
    }

    private static boolean isAboveTheDrivers(JavaClass type) {
        return (Product.isIn(type, "core") || Product.isIn(type, "io-adapter"))
                && !type.getPackageName().equals("io.hintio.internal.nio");
    }

    private static boolean isFileCall(JavaAccess<?> access) {
        String owner = access.getTargetOwner().getName();
        return FILE_CLASSES.contains(owner) || FILE_METHODS.contains(owner + "." + access.getName());
    }
}
