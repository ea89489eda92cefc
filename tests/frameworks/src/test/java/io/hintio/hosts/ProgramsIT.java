package io.hintio.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import io.netty.channel.uring.IoUring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs with a main method, each on the class path that its host's BOM gave it. */
class ProgramsIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"bridge-alone", "bridge-boot4", "standalone-boot3", "standalone-quarkus"})
    void countBytesPrintsTheLengthAndNothingElse(Host host) throws IOException {
        Child.Result result =
                host.program("examples.CountBytes").args(data()).run().succeeded();

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines()).containsExactly("12345678 bytes");
    }

    @ParameterizedTest
    @MethodSource("io.hintio.hosts.Host#supported")
    void everyComponentIsFoundAndWorksInSilence(Host host) {
        Machine.require(IoUring.isAvailable(), "io_uring");

        Child.Result result =
                host.program("example.Tour").args().directory(directory).run().succeeded();

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines())
                .containsExactly(
                        componentsOfThisBuild(),
                        "uring: copied",
                        "posix: copied",
                        "nio: copied",
                        "threads: 010101",
                        "tcp: 010101",
                        "provider: copied",
                        "names: 5");
    }

    @Test
    void theHostsOwnVertxCallsTheStandaloneJarAndKeepsItsVersion() throws IOException {
        Child.Result result = new Host("standalone-quarkus")
                .program("example.BesideVertx")
                .args(data())
                .run()
                .succeeded();

        assertThat(result.out() + result.err()).matches("12345678 bytes on Vert.x 4\\.5\\.\\d+\n");
    }

    @ParameterizedTest
    @CsvSource({
        "bridge-boot3, examples.CountBytes, Netty 4.1., HintIO.create",
        "bridge-quarkus, examples.CountBytes, Vert.x 4.5., HintIO.create",
        "bridge-quarkus, example.Tour, Vert.x 4.5., Group.connect"
    })
    void anOldLibraryIsRefusedAtTheStartWithALineThatNamesTheStandaloneJar(
            Host host, String program, String version, String failingCall) throws IOException {
        Child.Result result =
                host.program(program).args(data()).directory(directory).run();

        assertThat(result.exitCode()).isOne();
        assertThat(result.err().lines().findFirst().orElseThrow())
                .contains("HintIOException", version, "io.hintio:hintio-standalone");
        assertThat(result.err()).contains(failingCall);
    }

    private Path data() throws IOException {
        return Files.write(directory.resolve("data"), new byte[12_345_678]);
    }

    private static String componentsOfThisBuild() {
        try (HintIO io = HintIO.create()) {
            return io.components().block().stream()
                    .map(ComponentInfo::name)
                    .sorted()
                    .toList()
                    .toString();
        }
    }
}
