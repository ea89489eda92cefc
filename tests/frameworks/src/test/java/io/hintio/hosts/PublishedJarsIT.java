package io.hintio.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mvn install} gives a user. */
class PublishedJarsIT {
    @Test
    void theStandaloneJarHasNothingUnderAnotherLibrarysName() throws IOException {
        assertThat(entries("standalone", "hintio-standalone-*[0-9T].jar"))
                .contains("io/hintio/HintIO.class", "io/hintio/shaded/io/vertx/core/Vertx.class")
                .filteredOn(name -> !name.startsWith("io/hintio/"))
                .allMatch(
                        name -> name.matches(
                                "META-INF/(MANIFEST.MF|[\\w-]*(LICENSE|NOTICE)(.txt)?|hintio-vertx/.*"
                                        + "|native/libio_hintio_shaded_.*|services/(io.hintio|java.nio|java.net|reactor.blockhound).*)"));
    }

    @Test
    void theStandalonePomBringsOnlyWhatCannotBeRelocated() {
        assertThat(new Host("standalone-alone").jars())
                .map(jar -> jar.getParent().getParent().getFileName().toString())
                .containsExactlyInAnyOrder(
                        "hintio-standalone",
                        "reactor-core",
                        "reactive-streams",
                        "chronicle-bytes",
                        "chronicle-core",
                        "posix",
                        "slf4j-api",
                        "jna",
                        "jspecify");
    }

    @ParameterizedTest
    @CsvSource({
        "core, io/hintio/core/Info, io/hintio/core/Info",
        "io-adapter, io/hintio/HintIO, io/hintio/HintIO",
        "native-bridge, io/hintio/bridge/internal/uring/Ring, io/hintio/HintIO",
        "standalone, io/hintio/bridge/internal/uring/Ring, io/hintio/HintIO"
    })
    void eachLibraryHasItsSourcesAndTheJavadocOfTheApi(String module, String source, String documented)
            throws IOException {
        assertThat(entries(module, "*-sources.jar")).contains(source + ".java");
        assertThat(entries(module, "*-javadoc.jar"))
                .contains(documented + ".html")
                .noneMatch(name -> name.contains("/internal/"));
    }

    private static List<String> entries(String module, String glob) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of("../..", module, "target"), glob);
                ZipFile zip = new ZipFile(jars.iterator().next().toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }
}
