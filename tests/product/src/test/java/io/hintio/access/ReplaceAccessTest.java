package io.hintio.access;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.testing.Acls;
import io.hintio.testing.Clients;
import io.hintio.testing.Fixtures;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Who may use a file after mode REPLACE has put it in place. */
class ReplaceAccessTest {
    private static final Modes REPLACE = Mode.WRITE.and(Mode.REPLACE);

    private static final String FILES = """
            touch plain named denied large; chown 1234:3001 *; chmod 640 plain; chmod 600 named
            setfacl -m u:4242:rw named; setfacl -m u:4242:- denied; setfattr -n user.note -v kept named
            setfattr -n user.large -v "$(seq -s, 600)" large; setfattr -n user.empty large
            setfacl -d -m u:5555:rwx .
            """;

    @TempDir
    Path directory;

    private static HintIO on(String driver) {
        return HintIO.builder()
                .settings(Fixtures.settings("HINTIO_DRIVERS", driver))
                .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"posix", "nio"})
    void bothTheTemporaryFileAndTheFinalOneAdmitThoseWhomTheOldOneDid(String driver) throws IOException {
        Acls.shell(directory, FILES);
        try (HintIO io = on(driver)) {
            for (String name : List.of("plain", "named", "denied", "large")) {
                Path file = directory.resolve(name);
                String before = Acls.describe(file);

                ParallelFile open = requireNonNull(io.open(file, REPLACE).block());
                assertThat(Acls.describe(temporary())).isEqualTo(before);
                open.write(0, ByteBuffer.allocate(3)).then(open.close()).block();

                assertThat(file).hasSize(3);
                assertThat(Acls.describe(file)).isEqualTo(before);
            }
        }
    }

    @Test
    void aChangeDuringTheWriteIsNotUndone() {
        Acls.shell(directory, FILES);
        Path file = directory.resolve("named");
        try (HintIO io = on("posix")) {
            ParallelFile open = requireNonNull(io.open(file, REPLACE).block());
            Acls.shell(directory, "setfacl -b named; chgrp 3002 named; setfattr -x user.note named");
            open.close().block();
        }
        assertThat(Acls.describe(file)).isEqualTo("600 1234:3002");
    }

    @Test
    void aFileThatAppearsDuringTheWriteIsReplacedLikeAnyOther() {
        Path file = directory.resolve("named");
        try (HintIO io = on("posix")) {
            ParallelFile open = requireNonNull(io.open(file, REPLACE).block());
            Acls.shell(directory, FILES);
            String before = Acls.describe(file);

            open.write(0, ByteBuffer.allocate(3)).then(open.close()).block();

            assertThat(file).hasSize(3);
            assertThat(Acls.describe(file)).isEqualTo(before);
        }
    }

    @Test
    void newContentInheritsNoPrivileges() {
        Acls.shell(
                directory,
                "touch f; setfattr -n security.capability -v 0x0100000200200000000000000000000000000000 f; chmod 6755 f");
        try (HintIO io = on("posix")) {
            io.withFile(directory.resolve("f"), REPLACE, file -> Mono.empty()).block();
        }
        assertThat(Acls.shell(directory, "stat -c %a f; getfattr -m capability f"))
                .isEqualTo("755\n");
    }

    @Test
    void aFreshFileTakesNothingOverAndGetsItsAccessBeforeItsName() throws IOException {
        Acls.shell(directory, FILES);
        Path file = directory.resolve("denied");
        String wanted = Acls.describe(directory.resolve("named"));
        try (HintIO io = on("posix")) {
            FileAttributes like =
                    requireNonNull(io.attributes(directory.resolve("named")).block());
            ParallelFile open = requireNonNull(io.open(file, REPLACE.and(Mode.FRESH), Info.of("file_perm", "0600"))
                    .block());
            assertThat(Acls.describe(temporary())).startsWith("600 0:0");

            assertThat(open.setAccess(like).block()).isEmpty();
            assertThat(Acls.describe(temporary())).isEqualTo(wanted);
            open.close().block();

            assertThat(Fixtures.failureOf(io.withFile(file, REPLACE, other -> other.setAccess(like)))
                            .errorClass())
                    .isEqualTo(ErrorClass.AMODE);
            assertThat(Fixtures.failureOf(io.open(file, Mode.WRITE.and(Mode.FRESH)))
                            .errorClass())
                    .isEqualTo(ErrorClass.AMODE);
        }
        assertThat(Acls.describe(file)).isEqualTo(wanted);
    }

    /** The server's own file gets the ACL, which NFS 4 then shows in its own form. */
    @OnStorage(
            value = {Storage.NFS3, Storage.NFS4},
            inLongRun = {},
            drivers = {"posix", "nio"})
    void aGroupKeepsTheAclAndAddsNoneFromTheDirectory(Clients clients) {
        Path top = clients.truth("plain").getParent();
        Acls.shell(top, """
                touch plain named; chown 1234:3001 *; chmod 640 plain; chmod 600 named
                setfacl -m u:4242:rw named; setfacl -d -m u:5555:rwx .
                """);
        for (String name : List.of("plain", "named")) {
            String before = Acls.describe(clients.truth(name));

            clients.onFile(name, REPLACE, (client, file) -> file.write(client.rank(), ByteBuffer.allocate(1)));

            assertThat(clients.stored(name)).hasSize(2);
            assertThat(Acls.describe(clients.truth(name))).isEqualTo(before);
        }
    }

    @OnStorage(
            value = Storage.NFS4,
            inLongRun = {},
            drivers = "posix")
    void anNfs4AclThatOtherStorageCannotHoldAdmitsNobodyNew(Clients clients) {
        String make = "touch plain denied; mkdir passing; ";
        Acls.shell(
                clients.truth("plain").getParent(),
                make + "setfacl -m u:4242:- denied; setfacl -d -m u:4242:r passing");
        Acls.shell(directory, make);
        HintIO io = clients.a().io();

        assertThat(Stream.of("plain", "denied", "passing")
                        .map(name -> io.attributes(clients.a().path(name))
                                        .flatMap(like -> io.setAccess(directory.resolve(name), like))
                                        .block()
                                + " " + Acls.describe(directory.resolve(name))))
                .containsExactly(
                        "[] 644 0:0", "[its ACL, its mode 0644 (now 0600)] 600 0:0", "[its default ACL] 755 0:0");
    }

    private Path temporary() throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> entry.getFileName().toString().startsWith("."))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
