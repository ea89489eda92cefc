package io.hintio.core.internal.devices;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs its seeds as a test, and fuzzes from them under {@code JAZZER_FUZZ=1}. */
class DeviceMapFuzzTest {
    private static final Path FILE = Path.of("/m");
    private static final HostName HOST = HostName.of("a");

    static Stream<byte[]> seeds() {
        return Stream.of(
                        "a:0-3,8 /x // c\r\n*:* y /* c */ A.org:1 /z # c",
                        "a:/x b.org:/y\n*:/x *:/z\nb:/y c:w",
                        "a.e:0 /x a.w:0 /y",
                        "\uFEFFa:/x a:/x /*")
                .map(text -> text.getBytes(UTF_8));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "2m")
    void anyBytesGiveAConsistentMapOrOneLineThatNamesTheFile(byte[] content) {
        String text = content == null ? "" : new String(content, UTF_8);
        holdsOrIsRefused(() -> assertThat(
                        LocalMap.parse(FILE, text).deviceOf(HOST, 1).cores().contains(1))
                .isTrue());
        holdsOrIsRefused(() -> {
            PairMap pairs = PairMap.parse(FILE, text);
            Device own = new Device(HOST, Path.of("/x"));
            for (Device partner : pairs.partnersOf(own)) {
                assertThat(pairs.partnersOf(partner)).anyMatch(own::matches);
            }
        });
    }

    private static void holdsOrIsRefused(Runnable check) {
        try {
            check.run();
        } catch (HintIOException refusal) {
            assertThat(refusal.getMessage()).matches("/m(:[1-9]\\d*:[1-9]\\d*:| has no record) \\P{Cc}+");
        }
    }
}
