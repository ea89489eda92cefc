package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.testing.Eventually;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** A hint file whose server hangs makes the opens on other storage fail, and not wait for ever. */
class StalledHintFileTest {
    @ParameterizedTest
    @ValueSource(strings = {"500ms", "0"})
    void anOpenElsewhereNamesTheHintFileAndWorksOnceTheServerIsBack(String stallTimeout, @TempDir Path directory)
            throws IOException {
        Path path = Files.createFile(directory.resolve("healthy"));
        try (SlowFs server = SlowFs.mount(directory, Duration.ZERO)) {
            Files.writeString(server.backing().resolve("hints"), "ind_rd_buffer_size 12288\n");
            String hintFile = server.resolve("hints").toString();
            Rig.require("posix");
            server.stop();
            try (HintIO io = Rig.plain("posix", "ROMIO_HINTS", hintFile, "HINTIO_STALL_TIMEOUT", stallTimeout)) {
                Mono<Info> hints =
                        io.withFile(path, READ, file -> Mono.just(file.hints().toInfo()));
                try {
                    List<CompletableFuture<?>> opens =
                            List.of(hints.toFuture(), Rig.onNewThread(() -> sizeByBlocking(io, path)));

                    assertThat(opens)
                            .map(Rig::failureOf)
                            .allSatisfy(failure -> assertThat(failure).hasMessageContaining(hintFile));
                } finally {
                    server.resume();
                }

                Eventually.until("an open to work", () -> Rig.outcomeOf(hints.toFuture()) == null);
                assertThat(hints.block().get("ind_rd_buffer_size")).contains("12288");
                assertThat(sizeByBlocking(io, path)).isZero();
            }
        }
    }

    private static long sizeByBlocking(HintIO io, Path path) {
        try (BlockingFile file = BlockingFile.open(io, path, READ, Info.empty())) {
            return file.size();
        }
    }
}
