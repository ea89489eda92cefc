package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.FaultyDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** A write or a delete that the storage refuses costs the file neither its checksum nor its copy. */
class RefusedChangeTest extends PairedDevices {
    private final FaultyDriver driver = FaultyDriver.over("nio");

    @BeforeEach
    void leaveACopy() {
        io.close();
        io = driver.builder().settings(Settings.of(variables())).build();
        write("local:a", REPLACE, COPY, OLD);
    }

    @ParameterizedTest
    @EnumSource(names = {"EACCES", "EROFS", "EPERM"})
    void anOpenForWriting(Errno errno) throws IOException {
        driver.on(Kind.OPEN)
                .file("a")
                .where(call -> ((OpenRequest) call.detail()).has(OpenRequest.Flag.WRITE))
                .fail(errno);

        for (Info info : new Info[] {PLAIN, COPY}) {
            assertThat(failureOf(io.open("local:a", Mode.WRITE, info)).errno()).contains(errno);
            assertThat(failureOf(io.open("local:a", REWRITE, info)).errno()).contains(errno);
        }

        assertStillProtected();
    }

    @Test
    void anOpenWithHintsThatNoDriverAccepts() throws IOException {
        for (Info info : new Info[] {PLAIN, COPY}) {
            assertThat(failureOf(io.open("local:a", REWRITE, info.with("hintio_driver", "absent"))))
                    .hasMessageContaining("absent");
        }

        assertStillProtected();
    }

    @Test
    void anOpenThatMeetsALinkWhichItMayNotFollow() throws IOException {
        Files.delete(own.resolve("a"));
        Files.createSymbolicLink(own.resolve("a"), Path.of("b"));

        assertThat(failureOf(io.open("local:a", REWRITE.and(Mode.NO_FOLLOW))).errno())
                .contains(Errno.ELOOP);

        Files.delete(own.resolve("a"));
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void aDelete() throws IOException {
        driver.on(Kind.DELETE).file("a").fail(Errno.EACCES);

        assertThat(failureOf(io.delete("local:a")).errorClass()).isEqualTo(ErrorClass.ACCESS);
        assertThat(failureOf(io.withFile("local:a", Mode.READ.and(Mode.DELETE_ON_CLOSE), file -> Mono.empty()))
                        .errorClass())
                .isEqualTo(ErrorClass.ACCESS);

        assertStillProtected();
    }

    private void assertStillProtected() throws IOException {
        driver.heal();
        flipByte(own.resolve("a"), 3);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }
}
