package io.hintio;

import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.nio.NioDriver;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A name is published by a hard link, on storage whose links are not what they should be. */
class PublishingByLinkTest {
    @TempDir
    Path directory;

    private interface Link {
        void make(Path link, Path existing) throws IOException;
    }

    private interface Step {
        void run() throws IOException;
    }

    @Test
    void aLinkThatIsSymbolicIsUndoneAndTheFileKeepsItsName() throws IOException {
        Path draft = Files.writeString(directory.resolve("draft"), "commit");
        try (HintIO io = linkingBy(Files::createSymbolicLink)) {
            assertThat(failureOf(io.renameIfAbsent(draft, directory.resolve("name"))))
                    .returns(ErrorClass.UNSUPPORTED_OPERATION, HintIOException::errorClass)
                    .hasMessageContaining("symbolic link");
            assertThat(failureOf(io.withFile(
                                    directory.resolve("name"),
                                    WRITE.and(REPLACE, EXCLUSIVE),
                                    file -> file.write(0, ByteBuffer.allocate(1))))
                            .errorClass())
                    .isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
        }

        assertThat(draft).hasContent("commit");
        assertThat(directory.toFile().list()).containsExactly("draft");
    }

    @Test
    void aFileThatTakesTheOldNameMeanwhileIsTheOneThatMoves() throws IOException {
        Path log = Files.writeString(directory.resolve("log"), "old");
        Path newer = Files.writeString(directory.resolve("newer"), "new");
        try (HintIO io = linkingBy((link, existing) -> {
            Files.createLink(link, existing);
            Files.move(log, directory.resolve("theirs"));
            Files.move(newer, log);
        })) {
            io.renameIfAbsent(log, directory.resolve("rotated")).block();
        }

        assertThat(directory.resolve("theirs")).hasContent("old");
        assertThat(directory.resolve("rotated")).hasContent("new");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("theirs", "rotated");
    }

    @Test
    void whoeverMovesTheFileFirstHasIt() throws IOException {
        Path job = Files.writeString(directory.resolve("job"), "work");
        try (HintIO io = linkingBy((link, existing) -> {
            Files.createLink(link, existing);
            Files.move(job, directory.resolve("theirs"));
        })) {
            assertThat(failureOf(io.renameIfAbsent(job, directory.resolve("mine")))
                            .errorClass())
                    .isEqualTo(ErrorClass.NO_SUCH_FILE);
        }

        assertThat(directory.toFile().list()).containsExactly("theirs");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNewcomerKeepsTheOldNameOnceTheFileWasTakenFromItsNewOne(boolean isDirectory) throws IOException {
        Path job = Files.writeString(directory.resolve("job"), "first");
        Path next = directory.resolve("next");
        Files.writeString(isDirectory ? Files.createDirectory(next).resolve("part") : next, "second");
        try (HintIO io = linkingBy((link, existing) -> {
            Files.createLink(link, existing);
            if (Files.exists(next)) {
                Files.move(link, directory.resolve("taken"));
                Files.delete(job);
                Files.move(next, job);
            }
        })) {
            io.renameIfAbsent(job, directory.resolve("ready")).block();
        }

        assertThat(directory.resolve("taken")).hasContent("first");
        assertThat(isDirectory ? job.resolve("part") : job).hasContent("second");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("taken", "job");
    }

    @Test
    void aNewcomerDoesNotReplaceWhatAnotherHasPublishedUnderTheNewName() throws IOException {
        Path job = Files.writeString(directory.resolve("job"), "first");
        Path next = Files.writeString(directory.resolve("next"), "second");
        Path ready = directory.resolve("ready");
        Step rivals = () -> {
            Files.move(ready, directory.resolve("taken"));
            Files.writeString(ready, "a rival's");
            Files.move(next, job, StandardCopyOption.REPLACE_EXISTING);
        };
        try (HintIO io = using(new OddDriver(Files::createLink, "rename", rivals))) {
            io.renameIfAbsent(job, ready).block();
        }

        assertThat(ready).hasContent("a rival's");
        assertThat(job).hasContent("second");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("taken", "job", "ready");
    }

    @Test
    void onUnknownStorageTheLoserOfTwoEqualRenamesLeavesTheFile() throws IOException {
        try (SlowFs unknown = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = linkingBy((link, existing) -> Files.move(existing, link))) {
            Path draft = Files.writeString(unknown.resolve("draft"), "commit");

            assertThat(failureOf(io.renameIfAbsent(draft, unknown.resolve("name")))
                            .errorClass())
                    .isEqualTo(ErrorClass.NO_SUCH_FILE);

            assertThat(unknown.backing().resolve("name")).hasContent("commit");
        }
    }

    @Test
    void aSymbolicLinkItselfIsPublishedOnlyByARealHardLink() throws IOException {
        Path draft = Files.createSymbolicLink(directory.resolve("draft"), Path.of("target"));
        Path name = directory.resolve("name");
        try (HintIO odd = linkingBy(Files::createSymbolicLink);
                HintIO sound = linkingBy(Files::createLink)) {
            assertThat(failureOf(odd.renameIfAbsent(draft, name))).hasMessageContaining("symbolic link");

            sound.renameIfAbsent(draft, name).block();
        }

        assertThat(Files.readSymbolicLink(name)).hasToString("target");
        assertThat(directory.toFile().list()).containsExactly("name");
    }

    @Test
    void onUnknownStorageALinkThatLeadsElsewhereKeepsTheOldName() throws IOException {
        try (SlowFs unknown = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = linkingBy((link, existing) -> Files.writeString(link, "another host's"))) {
            Path draft = Files.writeString(unknown.resolve("draft"), "mine");

            HintIOException failure = failureOf(io.renameIfAbsent(draft, unknown.resolve("name")));

            assertThat(failure).hasMessageContaining("the old name is kept");
            assertThat(failure.errorClass()).isEqualTo(ErrorClass.FILE_EXISTS);
            assertThat(unknown.backing().toFile().list()).containsExactlyInAnyOrder("draft", "name");
        }
    }

    @Test
    void unknownStorageWithoutLinksRefusesAndIsLeftAsItWas() throws IOException {
        try (SlowFs unknown = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = linkingBy((link, existing) -> {
                    throw new HintIOException(Errno.EOPNOTSUPP);
                })) {
            Path draft = Files.writeString(unknown.resolve("draft"), "mine");

            assertThat(failureOf(io.renameIfAbsent(draft, unknown.resolve("name")))
                            .errorClass())
                    .isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);

            assertThat(unknown.backing().toFile().list()).containsExactly("draft");
        }
    }

    @Test
    void onUnknownStorageNobodyLinksANameThatAnotherHasClaimed() throws IOException {
        CompletableFuture<Void> linking = new CompletableFuture<>();
        CompletableFuture<Void> mayLink = new CompletableFuture<>();
        try (SlowFs unknown = SlowFs.mount(directory, Duration.ZERO);
                HintIO slow = linkingBy((link, existing) -> {
                    linking.complete(null);
                    mayLink.join();
                    Files.createLink(link, existing);
                });
                HintIO impatient = linkingBy(Files::createLink, "HINTIO_LOCK_TIMEOUT", "50ms");
                HintIO patient = linkingBy(Files::createLink)) {
            Path name = unknown.resolve("name");
            Path second = Files.writeString(unknown.resolve("second"), "second");
            CompletableFuture<Void> first = slow.renameIfAbsent(
                            Files.writeString(unknown.resolve("first"), "first"), name)
                    .toFuture();
            CompletableFuture<Void> waiting;
            try {
                assertThat(linking).succeedsWithin(Eventually.PATIENCE);
                waiting = patient.renameIfAbsent(second, name).toFuture();

                assertThat(failureOf(impatient.renameIfAbsent(second, name)))
                        .hasMessageContaining("remove the directory " + unknown.resolve(".hintio-claim-"));
            } finally {
                mayLink.complete(null);
            }

            assertThat(first).succeedsWithin(Eventually.PATIENCE);
            assertThat(waiting)
                    .failsWithin(Eventually.PATIENCE)
                    .withThrowableThat()
                    .withMessageContaining("EEXIST");
            assertThat(name).hasContent("first");
            assertThat(unknown.backing().toFile().list()).containsExactlyInAnyOrder("name", "second");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ESTALE", "EIO", "ENOENT"})
    void aClaimThatCollidesWithTheRemovalOfAnotherIsMadeAgain(Errno errno) throws IOException {
        AtomicInteger failuresLeft = new AtomicInteger(2);
        Step collide = () -> {
            if (failuresLeft.getAndDecrement() > 0) {
                throw new HintIOException(errno);
            }
        };
        try (SlowFs unknown = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = using(new OddDriver(Files::createLink, "createDirectory", collide))) {
            Path name = unknown.resolve("name");
            Path second = Files.writeString(unknown.resolve("second"), "second");

            io.renameIfAbsent(Files.writeString(unknown.resolve("first"), "first"), name)
                    .block();
            failuresLeft.set(2);
            assertThat(failureOf(io.renameIfAbsent(second, name)).errorClass()).isEqualTo(ErrorClass.FILE_EXISTS);
            failuresLeft.set(Integer.MAX_VALUE);
            assertThat(failureOf(io.renameIfAbsent(second, unknown.resolve("free"))))
                    .as("a failure that lasts")
                    .hasMessageContaining(errno.name());

            assertThat(name).hasContent("first");
            assertThat(unknown.backing().toFile().list()).containsExactlyInAnyOrder("name", "second");
        }
    }

    private static HintIO linkingBy(Link link, String... variablesAndValues) {
        return using(new OddDriver(link, "", () -> {}), variablesAndValues);
    }

    private static HintIO using(OddDriver driver, String... variablesAndValues) {
        return HintIO.builder()
                .component(driver)
                .settings(Fixtures.settings(variablesAndValues).with("HINTIO_DRIVERS", "odd"))
                .build();
    }

    /** The nio driver, with no exclusive rename, another way to make a hard link, and a step before one call. */
    private record OddDriver(Link link, String call, Step beforeCall) implements Driver {
        @Override
        public String name() {
            return "odd";
        }

        @Override
        public int priority() {
            return 1;
        }

        @Override
        public Set<Capability> capabilities() {
            return Set.of();
        }

        @Override
        public Backend start(DriverContext context) throws UnavailableException {
            Backend nio = new NioDriver().start(context);
            return new Backend() {
                @Override
                public DriverFile open(OpenRequest request) throws IOException {
                    return nio.open(request);
                }

                @Override
                public Namespace namespace() {
                    return withOddLinks(context.mountedNames());
                }
            };
        }

        private Namespace withOddLinks(Namespace real) {
            return (Namespace) Proxy.newProxyInstance(
                    Namespace.class.getClassLoader(), new Class<?>[] {Namespace.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("renameIfAbsent")) {
                            return false;
                        }
                        if (method.getName().equals(call)) {
                            beforeCall.run();
                        }
                        if (method.getName().equals("createLink")) {
                            link.make((Path) arguments[0], (Path) arguments[1]);
                            return null;
                        }
                        try {
                            return method.invoke(real, arguments);
                        } catch (InvocationTargetException thrown) {
                            throw thrown.getCause();
                        }
                    });
        }
    }
}
