package io.hintio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.spi.PathNames;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each character of a name here stands for one byte. */
class PathNamesTest {
    @ParameterizedTest
    @CsvSource({
        "/, /",
        "a, a",
        "../a/./b, ../a/./b",
        "//a//b/, /a/b",
        "/ÿ+%41 b, /ÿ+%41 b",
        "../ÿ/Ã©//, ../ÿ/Ã©",
        "'', ''"
    })
    void anyBytesSurviveExceptSpareSlashes(String name, String kept) {
        Path path = PathNames.fromBytes(name.getBytes(ISO_8859_1));

        assertThat(path.isAbsolute()).isEqualTo(name.startsWith("/"));
        assertThat(PathNames.toBytes(path)).asString(ISO_8859_1).isEqualTo(kept);
    }
}
