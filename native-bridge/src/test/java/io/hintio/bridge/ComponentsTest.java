package io.hintio.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.ComponentInfo.Resource;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.SettingValue;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.Tmpfs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

class ComponentsTest {
    @TempDir
    Path directory;

    private static HintIO with(String... variables) {
        return HintIO.builder().settings(Fixtures.settings(variables)).build();
    }

    private static ComponentInfo component(HintIO io, String name) {
        return io.components().block().stream()
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private String driverOf(HintIO io, String... hints) {
        return io.withFile(
                        directory.resolve("a").toString(),
                        Mode.WRITE.and(Mode.CREATE),
                        Info.of(hints),
                        file -> Mono.just(file.hints().driver()))
                .block();
    }

    @ParameterizedTest
    @CsvSource({"HINTIO_DRIVERS, ^uring, posix", "HINTIO_DRIVERS, nio, nio", "HINTIO_NIO_PRIORITY, 99, nio"})
    void variablesChooseTheDriver(String variable, String value, String expected) {
        Machine.requireLinux();
        try (HintIO io = with(variable, value)) {
            assertThat(driverOf(io)).isEqualTo(expected);
        }
    }

    @Test
    void theHintChoosesTheDriverForOneFile() {
        Machine.requireLinux();
        try (HintIO io = with()) {
            assertThat(driverOf(io, "hintio_driver", "nio")).isEqualTo("nio");
            assertThat(driverOf(io)).isNotEqualTo("nio");
        }
    }

    @Test
    void anUnavailableDriverIsListedWithCauseAndRemedyAndSkipped() {
        record Absent(String name, int priority, Set<Capability> capabilities) implements Driver {
            @Override
            public Backend start(DriverContext context) throws UnavailableException {
                throw new UnavailableException("no card", "plug one in");
            }
        }
        Driver absent = new Absent("card", 99, Set.of(Capability.DIRECT_IO));

        try (HintIO io =
                HintIO.builder().settings(Fixtures.settings()).component(absent).build()) {
            assertThat(io.components().block().get(0))
                    .extracting(
                            ComponentInfo::state,
                            ComponentInfo::reason,
                            ComponentInfo::remedy,
                            ComponentInfo::capabilities)
                    .containsExactly(ComponentInfo.State.UNAVAILABLE, "no card", "plug one in", List.of("direct_io"));
            assertThat(driverOf(io)).isNotEqualTo("card");
        }
    }

    @Test
    void resourcesAreDiscoveredWhenAskedForAndAfreshEachTime() {
        try (HintIO io = with()) {
            Mono<List<Resource>> mounts = component(io, "ufs").resources();
            try (Tmpfs late = Tmpfs.mount(directory, 1 << 20)) {
                String point = late.path().toString();
                assertThat(mounts.block()).anyMatch(it -> it.path().equals(point) && it.alignmentBytes() == 4096);
                assertThat(component(io, "nfs").resources().block())
                        .noneMatch(it -> it.path().equals(point));
            }
            assertThat(mounts.block()).noneMatch(it -> it.path().startsWith(directory.toString()));
        }
    }

    @Test
    void aDriverInAJarOfItsOwnIsPickedUpAndTheDebugLogGivesEachStep() throws IOException {
        String page = Files.readString(Path.of("../docs/writing-a-driver.md"));
        int start = page.indexOf("package com.example;");
        Path source = Files.writeString(
                directory.resolve("CountingDriver.java"), page.substring(start, page.indexOf("```", start)));
        Path classes = directory.resolve("classes");
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(
                services.resolve(Driver.class.getName()), "com.example.CountingDriver\ncom.example.Missing\n");
        String classPath = System.getProperty("java.class.path");
        Path jar = directory.resolve("counting.jar");
        tool("javac", "-proc:none", "-cp", classPath, "-d", classes.toString(), source.toString());
        tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");

        Child.Result result = ChildJvm.of(Reads.class)
                .classPath(classPath + File.pathSeparator + jar)
                .options("-Dorg.slf4j.simpleLogger.log.io.hintio.core.internal.select=debug")
                .args(source, jar)
                .env("HINTIO_COUNTING_SUFFIX", ".java")
                .run()
                .succeeded();

        assertThat(result.out().lines().map(line -> line.startsWith("counting ")))
                .containsExactly(true, false);
        assertThat(result.out()).startsWith("counting " + Files.size(source));
        assertThat(result.err())
                .contains("1 files were opened", "com.example.Missing")
                .contains("driver counting is willing, with priority 90")
                .contains("driver counting is selected", "driver counting declined: it takes only *.java")
                .doesNotContain("nothing reads it");
    }

    @Test
    void theSettingsPageListsExactlyTheSettingsThatExist() throws IOException {
        try (HintIO io = with()) {
            List<String> rows =
                    io.settings().block().stream().map(ComponentsTest::row).toList();
            Path generated = Files.write(Path.of("target/setting-rows.md"), rows);

            assertThat(Files.readAllLines(Path.of("../docs/settings.md")))
                    .filteredOn(line -> line.startsWith("| `HINTIO_"))
                    .as("the rows to paste are in %s", generated.toAbsolutePath())
                    .containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    private static String row(SettingValue it) {
        String byDefault = it.defaultValue().isEmpty() ? "" : "`" + it.defaultValue() + "`";
        return "| `%s` | %s | %s | %s |".formatted(it.variable(), it.type(), byDefault, it.help());
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    static final class Reads {
        public static void main(String[] paths) {
            try (HintIO io = HintIO.create()) {
                for (String path : paths) {
                    System.out.println(io.withFile(
                                    path,
                                    Mode.READ,
                                    file -> file.size().map(size -> file.hints().driver() + " " + size))
                            .block());
                }
            }
        }
    }
}
