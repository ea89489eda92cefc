package io.hintio.cli;

import static io.hintio.testing.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Device maps and {@code local:} files as a user of the command meets them. */
class DevicesCommandTest {
    private static final String PARTNER_COPY = "--hint=hintio_partner_copy=enable";

    @TempDir
    Path directory;

    @BeforeEach
    void pairTwoDirectories() throws IOException {
        Files.createDirectory(directory.resolve("a"));
        Files.createDirectory(directory.resolve("b"));
        Files.writeString(directory.resolve("local.map"), "alpha:* a\nalpha:90000-90015 b\nbeta:0 elsewhere\n");
        Files.writeString(directory.resolve("pairs.map"), "alpha:a alpha:b\n");
    }

    @Test
    void aDeletedOrDamagedPrimaryIsCopiedOutWhole() throws IOException {
        byte[] content = randomBytes(5_000_000, 1);
        Files.write(directory.resolve("source"), content);
        Path primary = directory.resolve("a/a.dat");
        assertThat(run("copy", "source", "local:a.dat", PARTNER_COPY)).isEqualTo(new Child.Result(0, "", ""));

        Files.delete(primary);
        assertThat(run("copy", "local:a.dat", "first", PARTNER_COPY).succeeded().err())
                .startsWith("hintio: warning: " + primary + " was missing and was restored");
        assertThat(directory.resolve("first")).hasBinaryContent(content);

        byte[] flipped = content.clone();
        flipped[4_321_000] ^= 1;
        Files.write(primary, flipped);
        assertThat(run("copy", "local:a.dat", "second", PARTNER_COPY)
                        .succeeded()
                        .err())
                .contains("failed its checksum");
        assertThat(directory.resolve("second")).hasBinaryContent(content);
        assertThat(directory.resolve("a/a.dat.damaged-1")).hasBinaryContent(flipped);

        assertThat(run("copy", "local:a.dat", primary).err()).endsWith("are the same file\n");
    }

    @Test
    void aTreeThatIsUpToDateStillGetsItsCopiesAndARestoredFileItsMode() throws IOException {
        Path file = Files.writeString(
                Files.createDirectory(directory.resolve("tree")).resolve("f"), "content");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        run("copy", "-r", "tree", "local:tree").succeeded();

        run("copy", "-r", "tree", "local:tree", PARTNER_COPY).succeeded();
        Files.delete(directory.resolve("a/tree/f"));
        run("copy", "local:tree/f", "back", PARTNER_COPY).succeeded();

        assertThat(directory.resolve("back")).hasContent("content");
        assertThat(Files.getPosixFilePermissions(directory.resolve("back")))
                .isEqualTo(Files.getPosixFilePermissions(file));
    }

    @Test
    void aTreesDamagedFileIsCopiedOutAsItWasRestored() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("tree")).resolve("f"), "content");
        run("copy", "-r", "tree", "local:tree", PARTNER_COPY).succeeded();
        Files.writeString(directory.resolve("a/tree/f"), "cut");

        run("copy", "-r", "local:tree", "back", PARTNER_COPY).succeeded();

        assertThat(directory.resolve("back/f")).hasContent("content");
    }

    @Test
    void thePrefixAloneStandsForTheDevice() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("tree")).resolve("f"), "content");

        run("copy", "-r", "tree", "local:").succeeded();

        assertThat(directory.resolve("a/f")).hasContent("content");
        assertThat(run("list", "local:").succeeded().out()).contains(" local:./f\n");
    }

    @Test
    void printsThisHostsDevicesAndPartners() {
        Child.Result result =
                onAlpha(Cli.child("devices")).env("HINTIO_CORE", "90012").run();
        assertThat(result.succeeded().out().replace(directory.toString(), "").replaceAll(" +", " "))
                .isEqualTo("""
                        host: alpha.example.org
                        core: 90012 (HINTIO_CORE)
                        device: /b

                        CORES DEVICE PARTNERS RECORD
                        * /a alpha:/b local.map:1
                        90000-90015 /b alpha:/a local.map:2
                        """);
    }

    @Test
    void aPinnedProcessUsesItsCpu() throws IOException {
        Machine.requireProgram("taskset");
        String cpu = Files.readString(Path.of("/proc/self/status"))
                .replaceFirst("(?s).*Cpus_allowed_list:[^\n]*?(\\d+)\n.*", "$1");
        Child pinned = ChildJvm.of(Main.class).launcher("taskset", "-c", cpu).args("devices");
        assertThat(onAlpha(pinned).env("MPI_LOCALRANKID", "90000").run().out())
                .contains("core: " + cpu + " (the CPU that the process is pinned to)");
    }

    @Test
    void reportsTheFaultsOfBothFilesAndMissingDirectories() throws IOException {
        Files.delete(directory.resolve("b"));
        Files.writeString(directory.resolve("pairs.map"), "# pairs\nalpha:a  ALPHA:a/\n");
        Child.Result result = run("devices");
        assertThat(result.exitCode()).isOne();
        assertThat(result.err().replace(directory.toString(), "")).isEqualTo("""
                hintio: pairs.map:2:10: alpha:/a is paired with itself
                hintio: local.map:2:1: the device /b does not exist
                """);
    }

    private Child.Result run(Object... args) {
        return onAlpha(Cli.child(args)).run();
    }

    private Child onAlpha(Child child) {
        return child.directory(directory)
                .env("HINTIO_HOSTNAME", "Alpha.example.org")
                .env("HINTIO_LOCAL_DEVICES", "local.map")
                .env("HINTIO_REMOTE_DEVICES", "pairs.map");
    }
}
