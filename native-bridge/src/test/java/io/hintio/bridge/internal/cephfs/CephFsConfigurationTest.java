package io.hintio.bridge.internal.cephfs;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.testing.CephFs;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A configuration that cannot work. Each one either names a monitor on loopback or fails before any is looked for. */
class CephFsConfigurationTest {
    @TempDir
    Path directory;

    private String configuration;

    @BeforeEach
    void requireCluster() {
        configuration = CephFs.sharedConfiguration();
    }

    private String monitor() throws IOException {
        return Files.readString(Path.of(configuration)).replaceFirst("(?s).*mon host = (\\S+).*", "$1");
    }

    private static HintIOException failureWith(String... variables) {
        try (HintIO io = HintIO.builder().settings(Fixtures.settings(variables)).build()) {
            return Fixtures.failureOf(io.stat("cephfs:/"));
        }
    }

    @Test
    void aMissingFileIsNamedAndIsNotTakenForAMissingName() {
        String missing = directory.resolve("none.conf").toString();

        for (HintIOException failure : List.of(
                failureWith("CEPH_CONF", missing),
                failureWith("CEPH_CONF", configuration, "CEPH_ARGS", "-c " + missing))) {
            assertThat(failure.errorClass()).isEqualTo(ErrorClass.CONFIGURATION);
            assertThat(failure.errno()).isEmpty();
            assertThat(failure).hasMessageContainingAll("stat cephfs:/", missing, "no such file");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CEPH_ARGS, --keyring, --keyring needs a value",
        "CEPH_ARGS, --id, --id needs a value",
        "CEPH_ARGS, --client-oc-size=large, the value of --client_oc_size",
        "CEPH_ARGS, --id=a b, option number 2 does not start with a dash",
        "CEPH_ARGS, --cluster other, --cluster is not supported",
        "HINTIO_CEPHFS_FS, other, the file system other",
        "HINTIO_CEPHFS_ROOT, /none, the directory /none"
    })
    void aBadValueIsNamed(String variable, String value, String cause) {
        HintIOException failure = failureWith("CEPH_CONF", configuration, variable, value);

        assertThat(failure.errorClass()).as(failure.getMessage()).isEqualTo(ErrorClass.CONFIGURATION);
        assertThat(failure).hasMessageContaining(cause);
    }

    @Test
    void aFileWithWindowsLineEndsAndForeignCommentsWorks() throws IOException {
        String text =
                "\r\n# Größe\r\n" + Files.readString(Path.of(configuration)).replace("\n", "\r\n");
        Path saved = Files.writeString(directory.resolve("ceph.conf"), text);

        try (HintIO io = HintIO.builder()
                .settings(Fixtures.settings("CEPH_CONF", saved.toString(), "HINTIO_CEPHFS_FS", "hintio"))
                .build()) {
            assertThat(io.stat("cephfs:/").block().identity().inode()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            \\357\\273\\277[client]\\n             | byte order mark
            [client]\\nkeyring = /é\\n      | line 2 has a character that is not ASCII
            [client]\\nkeyring = "#é"\\n    | line 2 has a character that is not ASCII
            """)
    void aFileThatTheLibraryCannotTakeIsRefusedWithTheCause(String text, String cause) throws IOException {
        String file = Files.writeString(
                        directory.resolve("saved"), text.translateEscapes(), StandardCharsets.ISO_8859_1)
                .toString();

        assertThat(failureWith("CEPH_CONF", file, "CEPH_ARGS", "-m " + monitor()))
                .hasMessageContainingAll(file, cause);
        assertThat(failureWith("CEPH_CONF", configuration, "CEPH_KEYRING", file))
                .hasMessageContainingAll(file, cause);
    }

    @Test
    void aFileWithoutALastLineEndIsRefusedWithThatCause() throws IOException {
        Path file = Files.writeString(directory.resolve("saved"), "[global]\nmon host = " + monitor());

        assertThat(failureWith("CEPH_CONF", file.toString())).hasMessageContaining("last line has no line end");
    }

    @Test
    void aMonitorThatDoesNotAnswerEndsTheWaitAtTheLimit() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"))) {
            String address = "v2:127.0.0.1:" + silent.getLocalPort();

            HintIOException failure = failureWith(
                    "CEPH_CONF", configuration, "CEPH_ARGS", "-m " + address, "HINTIO_CEPHFS_CONNECT_TIMEOUT", "1s");

            assertThat(failure.errno()).contains(Errno.ETIMEDOUT);
            assertThat(failure).hasMessageContainingAll("within 1s (HINTIO_CEPHFS_CONNECT_TIMEOUT)", address);
        }
    }
}
