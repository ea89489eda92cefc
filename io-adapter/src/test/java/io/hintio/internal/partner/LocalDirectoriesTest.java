package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls about names, on the directories of a device. */
class LocalDirectoriesTest extends PairedDevices {
    private static final byte[] SMALL = {1, 2, 3};

    @BeforeEach
    void leaveATree() {
        for (String name : List.of("d/a", "d/e/b", "d2")) {
            write("local:" + name, REPLACE, COPY, SMALL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"local:", "local:.", "local:d/../"})
    void theDevicesTopIsListedWithoutTheReservedDirectory(String top) {
        assertThat(io.stat(top).block().kind()).isEqualTo(FileInfo.Kind.DIRECTORY);
        assertThat(io.names(top).collectList().block()).containsExactlyInAnyOrder(own.resolve("d"), own.resolve("d2"));
        assertThat(io.list(top).count().block()).isEqualTo(2);
        assertThat(io.walk(top).map(FileInfo::path).collectList().block())
                .contains(own.resolve("d/e/b"))
                .noneMatch(path -> path.toString().contains(".hintio"));
    }

    @Test
    void aDeviceThatIsALinkHidesItsReservedDirectoryToo() throws IOException {
        Files.createSymbolicLink(root.resolve("link"), own);
        useMaps("*:* link", "");
        assertThat(io.names("local:").map(Path::getFileName).collectList().block())
                .containsExactlyInAnyOrder(Path.of("d"), Path.of("d2"));
    }

    @Test
    void aDirectoryMayEndInASlash() {
        io.createDirectories("local:x/y/").block();
        assertThat(io.names("local:x/").collectList().block()).containsExactly(own.resolve("x/y"));
        io.deleteDirectory("local:x/y/").block();
        assertThat(own.resolve("x")).isEmptyDirectory();
    }

    @Test
    void deleteTreeRetiresTheCopiesBelowItAndNoOthers() throws IOException {
        write("local:d/plain", REWRITE, PLAIN, SMALL);
        Files.delete(own.resolve("d/e/b"));
        io.deleteTree("local:d/").block();
        assertOnlyTheNeighbourIsLeft();
    }

    @Test
    void deleteTreeRetiresTheCopiesOfALostDrive() throws IOException {
        wipe(own);
        Files.createDirectory(own);
        io.deleteTree("local:d").block();
        assertOnlyTheNeighbourIsLeft();
        assertThat(failureOf(io.deleteTree("local:d")).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @Test
    void aTreeDeletedWhileThePartnerIsAwayDoesNotComeBack() throws IOException {
        Path away = Files.move(partner, root.resolve("away"));
        io.deleteTree("local:d").block();
        Files.move(away, partner);
        assertOnlyTheNeighbourIsLeft();
    }

    @Test
    void deleteTreeFollowsNoLinkThatHasTakenADirectorysPlace() throws IOException {
        Path outside = Files.move(own.resolve("d/e"), root.resolve("outside"));
        Files.createSymbolicLink(own.resolve("d/e"), outside);
        io.deleteTree("local:d").block();
        assertThat(outside.resolve("b")).hasBinaryContent(SMALL);
        assertOnlyTheNeighbourIsLeft();
    }

    @Test
    void theDeviceAndItsReservedDirectoryAreNeverDeleted() throws IOException {
        for (String name : List.of("local:", "local:.", "local:d/..", "local:d/e/..", "local:.hintio")) {
            assertThat(failureOf(io.deleteTree(name))).hasMessageFindingMatch("not deleted|reserved");
            assertThat(failureOf(io.deleteDirectory(name))).hasMessageFindingMatch("not deleted|reserved");
        }
        assertThat(reservedFiles(own, "seals")).hasSize(3);
    }

    @Test
    void aRenameIsRefused() {
        assertThat(failureOf(io.rename("local:d2", "local:d3")).errorClass())
                .isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
        assertThat(own.resolve("d2")).exists();
    }

    private void assertOnlyTheNeighbourIsLeft() throws IOException {
        assertThat(failureOf(io.open("local:d/e/b", Mode.READ, COPY)).errorClass())
                .isEqualTo(ErrorClass.NO_SUCH_FILE);
        assertThat(own.resolve("d")).doesNotExist();
        assertThat(reservedFiles(partner, "copies")).hasSize(1);
        assertThat(read("local:d2", COPY)).isEqualTo(SMALL);
    }
}
