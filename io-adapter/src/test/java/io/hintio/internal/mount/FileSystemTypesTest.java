package io.hintio.internal.mount;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Settings;
import io.hintio.core.internal.select.Selector;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import io.hintio.testing.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSystemTypesTest {
    private static FileSystemTypes types(String... variables) {
        Settings settings = Fixtures.settings(variables);
        return new FileSystemTypes(
                Selector.of("file system", StandardFileSystem.ALL, EngineSettings.FILESYSTEMS, settings), settings);
    }

    @ParameterizedTest
    @CsvSource({"ext4, ufs, 4096", "fuse, ufs, 4096", "nfs, nfs, 4096", "xfs, xfs, 16384", "gpfs, gpfs, 4096"})
    void aVolumeGetsTheRulesOfItsType(String type, String expected, int alignment) {
        Volume volume = Fixtures.volume(type, 16384);

        assertThat(types().detect(volume))
                .returns(expected, FileSystemType::name)
                .returns(alignment, it -> it.alignmentBytes(volume));
    }

    @Test
    void anExcludedFileSystemsVolumesFallToUfs() {
        assertThat(types("HINTIO_FILESYSTEMS", "^nfs")
                        .detect(Fixtures.volume("nfs", 4096))
                        .name())
                .isEqualTo("ufs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpfs:", "gpfs", "GPFS:", " gpfs:/scratch"})
    void aPrefixBeatsTheForcedType(String forced) {
        FileSystemTypes types = types("ROMIO_FSTYPE_FORCE", forced);

        assertThat(types.parse(FileName.of("/a")).type().name()).isEqualTo("gpfs");
        assertThat(types.parse(FileName.of("xfs:/a")).type().name()).isEqualTo("xfs");
    }

    @ParameterizedTest
    @CsvSource({
        "nsf:, did you mean nfs?",
        "panfs:, no rules for panfs",
        "':', the variable is ignored",
        "nfs:, is excluded"
    })
    void aForcedTypeThatCannotBeUsedGivesAWarningAndLeavesTheChoiceToTheStorage(String forced, String why) {
        FileSystemTypes.Parsed parsed = types("ROMIO_FSTYPE_FORCE", forced, "HINTIO_FILESYSTEMS", "^nfs")
                .parse(FileName.of("/a"));

        assertThat(parsed.type()).isNull();
        assertThat(parsed.warning()).startsWith("ROMIO_FSTYPE_FORCE=" + forced).contains(why);
    }

    @ParameterizedTest
    @ValueSource(strings = {"daos", "ime", "panfs", "pvfs2", "quobyte", "testfs"})
    void romiosOtherPrefixesAreStrippedWithAWarning(String prefix) {
        FileSystemTypes.Parsed parsed = types().parse(FileName.of(prefix + ":/a"));

        assertThat(parsed.path()).isEqualTo(Path.of("/a"));
        assertThat(parsed.warning()).contains("no rules for " + prefix);
    }

    @ParameterizedTest
    @CsvSource({"':', ':'", "run:1/x, run:1/x", "12:00:00.dat, 12:00:00.dat", "n:x, n:x", "UFS:x, UFS:x", "ufs:a:b, a:b"
    })
    void onlyAnExactPrefixIsNoPartOfTheName(String name, String file) {
        assertThat(types().parse(FileName.of(name)).path())
                .isEqualTo(Path.of(file).toAbsolutePath());
    }

    @Test
    void aPathHasNoPrefix() {
        assertThat(types().parse(FileName.of(Path.of("nfs:a"))).path())
                .isEqualTo(Path.of("nfs:a").toAbsolutePath());
    }
}
