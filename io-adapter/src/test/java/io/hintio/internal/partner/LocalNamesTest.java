package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalNamesTest extends PairedDevices {
    @Test
    void aNameResolvesUnderTheCoresDeviceAndGetsItsDirectories() throws IOException {
        useMaps("alpha:0-11 own\nalpha:12 partner", "", "HINTIO_CORE", "12");
        write("local:ckpt/7/../8/part", REWRITE, PLAIN, OLD);
        assertThat(partner.resolve("ckpt/8/part")).hasBinaryContent(OLD);
        assertThat(partner.toFile().list()).containsExactly("ckpt");
        assertThat(own).isEmptyDirectory();
    }

    @Test
    void hintsAreExplainedWithoutMakingAnything() {
        Hints hints = io.hints("local:ckpt/7", COPY).block();
        assertThat(hints.fileSystem()).isEqualTo("local");
        assertThat(hints.get("hintio_partner_copy").orElseThrow().status()).isEqualTo(Hint.Status.APPLIED);
        assertThat(own).isEmptyDirectory();
    }

    @Test
    void twoDotsAfterALinkLeadToTheParentOfItsTarget() throws IOException {
        Files.createSymbolicLink(own.resolve("link"), Files.createDirectories(own.resolve("deep/inner")));

        write("local:link/../x", REWRITE, PLAIN, NEW);
        assertThat(own.resolve("deep/x")).hasBinaryContent(NEW);

        io.delete("local:link/../x").block();
        assertThat(own.resolve("deep/x")).doesNotExist();
    }

    @Test
    void allNamesOfAFileShareItsCopyOnADeviceThatIsBehindALink() throws IOException {
        Files.createSymbolicLink(Files.createDirectory(root.resolve("by")).resolve("label"), own);
        useMaps("*:* by/label", "*:by/label *:partner");
        Files.createSymbolicLink(own.resolve("absolute"), own.resolve("a"));
        Files.createSymbolicLink(own.resolve("round"), Path.of("../own/a"));
        write("local:a", REWRITE, COPY, OLD);

        for (String name : List.of("a", "absolute", "round")) {
            Files.delete(own.resolve("a"));
            assertThat(read("local:" + name, COPY)).as(name).isEqualTo(OLD);
        }
    }

    @Test
    void noFollowRefusesALinkWithinTheDevice() throws IOException {
        Files.createSymbolicLink(own.resolve("link"), Files.createFile(own.resolve("a")));

        assertThat(failureOf(io.open("local:link", Mode.READ.and(Mode.NO_FOLLOW))))
                .hasMessageContaining("ELOOP");
    }

    @Test
    void aNameThatLeavesTheDeviceIsRefused() throws IOException {
        Path outside = Files.createDirectory(root.resolve("own-neighbour"));
        Files.createSymbolicLink(own.resolve("door"), outside);
        Files.createSymbolicLink(own.resolve("dangling"), Path.of("../own-neighbour/new"));
        Files.createSymbolicLink(own.resolve("shelf"), Path.of(".hintio"));
        for (String name : List.of(
                "../own-neighbour/a",
                "a/../../a",
                outside + "/a",
                "door/a",
                "door/b/c",
                "dangling",
                ".hintio/a",
                "shelf/a")) {
            HintIOException refusal = failureOf(io.open("local:" + name, REWRITE));
            assertThat(refusal.errorClass()).isEqualTo(ErrorClass.BAD_FILE);
            assertThat(refusal).hasMessageStartingWith("open local:" + name).hasMessageFindingMatch("escapes|reserved");
        }
        assertThat(failureOf(io.delete("local:door/a"))).hasMessageContaining("escapes");
        assertThat(outside).isEmptyDirectory();
        io.delete("local:door").block();
        assertThat(outside).exists();
    }

    @Test
    void aNameThatCannotBeAFileIsRefused() throws IOException {
        Files.createSymbolicLink(own.resolve("loop"), Path.of("loop"));
        for (String name : List.of(".", "a/", "loop", "a\0b", "a/".repeat(50_000) + "a")) {
            assertThat(failureOf(io.open("local:" + name, REWRITE)).errorClass())
                    .isEqualTo(ErrorClass.BAD_FILE);
        }
        assertThat(failureOf(io.open("local:", Mode.READ))).hasMessageContaining("the file name is empty");
    }

    @Test
    void theMapsAreReadOnce() throws IOException {
        write("local:a", REWRITE, PLAIN, OLD);
        Files.delete(root.resolve("local.map"));
        assertThat(read("local:a", PLAIN)).isEqualTo(OLD);
    }

    @Test
    void forcingTheFileSystemSendsPlainNamesToTheDevice() throws IOException {
        useMaps("*:* own", "", "ROMIO_FSTYPE_FORCE", "local:");
        write("a", REWRITE, PLAIN, OLD);
        write("ufs:" + root.resolve("b"), REWRITE, PLAIN, NEW);
        assertThat(own.resolve("a")).hasBinaryContent(OLD);
        assertThat(root.resolve("b")).hasBinaryContent(NEW);
    }

    @Test
    void eachFaultOfTheSetUpIsItsOwnError() throws IOException {
        useMaps("", "", "HINTIO_LOCAL_DEVICES", "");
        assertThat(configurationError()).contains("HINTIO_LOCAL_DEVICES is not set");
        useMaps("*:* own", "", "HINTIO_REMOTE_DEVICES", root + "/absent");
        assertThat(configurationError()).endsWith("HINTIO_REMOTE_DEVICES=" + root + "/absent: no such file");
        useMaps("#".repeat(2 << 20), "");
        assertThat(configurationError()).contains("larger than the limit");
        useMaps("*:* own\nbeta:x own", "");
        assertThat(configurationError()).contains("local.map:2:6: expected a core");
        useMaps("beta:* own", "");
        assertThat(configurationError()).contains("no record for host alpha.example.org");
        useMaps("*:* own", "");
        assertThat(configurationError()).contains("needs a partner");
        useMaps("*:* own", "alpha:own beta:own");
        assertThat(configurationError()).contains("the partner host beta has no rank in the group");
        useMaps("*:* unmounted", "*:unmounted *:partner");
        assertThat(configurationError()).endsWith("the device " + root + "/unmounted does not exist");
        assertThat(own).isEmptyDirectory();
    }

    private String configurationError() {
        HintIOException failure = failureOf(io.open("local:a", REWRITE, COPY));
        assertThat(failure.errorClass()).isEqualTo(ErrorClass.CONFIGURATION);
        return failure.getMessage();
    }
}
