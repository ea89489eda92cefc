package io.hintio.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** The site's hint file and variables, through the public API. */
class SiteHintsTest {
    @TempDir
    Path directory;

    private Path write(String hints) throws IOException {
        return Files.writeString(directory.resolve("site.hints"), hints);
    }

    private HintIO under(String hints, String... variables) throws IOException {
        return HintIO.builder()
                .settings(Fixtures.settings(variables)
                        .with("ROMIO_HINTS", write(hints).toString()))
                .build();
    }

    private Mono<ParallelFile> opening(HintIO io, String name, String... hints) {
        return io.open(directory.resolve(name).toString(), Mode.READ_WRITE.and(Mode.CREATE), Info.of(hints));
    }

    private static String readSize(ParallelFile file) {
        return file.hints().get("ind_rd_buffer_size").orElseThrow().value();
    }

    @Test
    void twoPathRulesGiveTwoFilesTheirOwnSizes() throws IOException {
        try (HintIO io = under(
                "ind_rd_buffer_size 1\n*.big ind_rd_buffer_size 8M\n" + directory + "/*.small ind_rd_buffer_size 4k")) {
            assertThat(readSize(opening(io, "a.big").block())).isEqualTo("8388608");
            assertThat(readSize(opening(io, "./a.small").block())).isEqualTo("4096");
            assertThat(readSize(opening(io, "a").block())).isEqualTo("1");
        }
    }

    @Test
    void anEditCountsFromTheReloadOnAndOnlyForNewOpens() throws IOException {
        try (HintIO io = under("ind_rd_buffer_size 100")) {
            ParallelFile early = opening(io, "a").block();
            write("ind_rd_buffer_size 200");
            assertThat(readSize(opening(io, "a").block())).isEqualTo("100");

            io.reloadHints().block();

            assertThat(readSize(opening(io, "a").block())).isEqualTo("200");
            assertThat(readSize(early)).isEqualTo("100");
        }
    }

    @Test
    void strictFailsTheOpenBeforeTheFileIsCreated() throws IOException {
        try (HintIO io = under("cb_nodes many", "HINTIO_STRICT", "y")) {
            assertThat(Fixtures.failureOf(opening(io, "a")))
                    .matches(failure -> failure.errorClass() == ErrorClass.INFO_VALUE)
                    .hasMessageContaining("site.hints:1: cb_nodes");
            assertThat(directory.resolve("a")).doesNotExist();
        }
    }

    @Test
    void underStrictAFailedReloadKeepsTheOldHints() throws IOException {
        try (HintIO io = under("ind_rd_buffer_size 100", "HINTIO_STRICT", "y")) {
            opening(io, "a").block();
            write("ind_rd_buffer_size large");

            assertThat(Fixtures.failureOf(io.reloadHints())).hasMessageContaining("\"large\"");
            assertThat(readSize(opening(io, "a").block())).isEqualTo("100");
        }
    }

    @Test
    void aMissingDriverFailsTheOpenUnlessTheHintFileNamedIt() throws IOException {
        try (HintIO io = under("hintio_driver warp", "HINTIO_DRIVERS", "nio")) {
            Hints fallen = opening(io, "a").block().hints();

            assertThat(fallen.driver()).isEqualTo("nio");
            assertThat(fallen.warnings()).singleElement().asString().contains("there is no driver warp");
            assertThat(Fixtures.failureOf(opening(io, "a", "hintio_driver", "warp"))
                            .errorClass())
                    .isEqualTo(ErrorClass.CONFIGURATION);
        }
        try (HintIO strict = under("hintio_driver warp", "HINTIO_STRICT", "y")) {
            assertThat(Fixtures.failureOf(opening(strict, "a"))).hasMessageContaining("there is no driver warp");
        }
    }

    @Test
    void romioPrintHintsListsThemAtEachOpenEvenWhenEmpty() throws IOException {
        Path hints = write("cb_buffer_size 4M");

        String out = ChildJvm.of(OpensTwice.class)
                .args(hints)
                .env("ROMIO_HINTS", hints.toString())
                .env("ROMIO_PRINT_HINTS", "")
                .run()
                .succeeded()
                .out();

        assertThat(out.lines()).allMatch(line -> line.matches("key = .{25,} value = .{10,}"));
        assertThat(out.lines())
                .filteredOn("key = cb_buffer_size            value = 4194304   "::equals)
                .hasSize(2);
    }

    static final class OpensTwice {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                io.withFile(args[0], Mode.READ, ParallelFile::size).repeat(1).blockLast();
            }
        }
    }
}
