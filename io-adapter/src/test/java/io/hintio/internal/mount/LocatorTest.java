package io.hintio.internal.mount;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.Settings;
import io.hintio.core.internal.select.Selector;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.Volume;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Here a directory's name stands for the type that {@code statfs} would give. */
class LocatorTest implements Platform {
    private final BlockingPool pool = new BlockingPool(2);
    private final AtomicInteger statfsCalls = new AtomicInteger();

    @TempDir
    Path root;

    @AfterEach
    void stop() {
        pool.shutdown();
    }

    @Override
    public void load() {}

    @Override
    public Volume volumeOf(Path directory) {
        statfsCalls.incrementAndGet();
        return new Volume(directory.getFileName().toString(), 16384, 1);
    }

    @Override
    public ByteBuffer wrap(long address, int length) {
        throw new UnsupportedOperationException();
    }

    private Locator locator(String... variables) {
        Settings settings = Fixtures.settings(variables);
        return new Locator(
                Selector.of("file system", StandardFileSystem.ALL, EngineSettings.FILESYSTEMS, settings),
                settings,
                this,
                pool);
    }

    private Path on(String type, String name) throws IOException {
        return Files.createDirectories(root.resolve(type)).resolve(name);
    }

    private static String fileSystem(Locator locator, Object name) {
        return locator.locate(name.toString()).block().fileSystem().name();
    }

    @ParameterizedTest
    @CsvSource({"ext4, ufs, 4096", "fuse, ufs, 4096", "nfs, nfs, 4096", "xfs, xfs, 16384", "gpfs, gpfs, 4096"})
    void aFileYetToBeCreatedGoesByItsDirectory(String type, String expected, int alignment) throws IOException {
        Location location = locator().locate(on(type, "new").toString()).block();

        assertThat(location.fileSystem().name()).isEqualTo(expected);
        assertThat(location.fileSystem().alignmentBytes(location.volume())).isEqualTo(alignment);
    }

    @Test
    void aLinkGoesByItsTargetEvenIfThatIsRelativeAndMissing() throws IOException {
        Files.createSymbolicLink(on("xfs", "second"), on("nfs", "missing"));
        Path link = Files.createSymbolicLink(on("ext4", "first"), Path.of("../xfs/second"));

        assertThat(fileSystem(locator(), link)).isEqualTo("nfs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpfs:", "gpfs", "GPFS:"})
    void aPrefixBeatsTheForcedTypeWhichBeatsDetection(String forced) throws IOException {
        Locator locator = locator("ROMIO_FSTYPE_FORCE", forced);

        assertThat(fileSystem(locator, on("nfs", "a"))).isEqualTo("gpfs");
        assertThat(fileSystem(locator, "xfs:" + on("nfs", "a"))).isEqualTo("xfs");
    }

    @Test
    void anUnknownForcedTypeFailsAtStartUp() {
        assertThatThrownBy(() -> locator("ROMIO_FSTYPE_FORCE", "nsf:"))
                .hasMessageStartingWith("ROMIO_FSTYPE_FORCE=nsf:: there is no file system nsf (did you mean nfs?)");
    }

    @ParameterizedTest
    @CsvSource({"':', ':'", "run:1/x, run:1/x", "12:00:00.dat, 12:00:00.dat", "n:x, n:x", "UFS:x, UFS:x", "ufs:a:b, a:b"
    })
    void onlyAnExactPrefixIsNoPartOfTheName(String name, String file) {
        assertThat(locator().pathOf(name)).isEqualTo(Path.of(file).toAbsolutePath());
    }

    @Test
    void anExcludedFileSystemsVolumesFallToUfs() throws IOException {
        assertThat(fileSystem(locator("HINTIO_FILESYSTEMS", "^nfs"), on("nfs", "a")))
                .isEqualTo("ufs");
    }

    @Test
    void aDirectoryIsExaminedOnceForAllItsFiles() throws IOException {
        Locator locator = locator();

        for (int file = 0; file < 20; file++) {
            assertThat(fileSystem(locator, on("nfs", "part-" + file))).isEqualTo("nfs");
        }

        assertThat(statfsCalls).hasValue(1);
    }
}
