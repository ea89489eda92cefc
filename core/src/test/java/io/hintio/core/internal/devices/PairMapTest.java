package io.hintio.core.internal.devices;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairMapTest {
    private static PairMap parse(String text) {
        return PairMap.parse(Path.of("/etc/pairs.map"), text);
    }

    private static Device device(String host, String directory) {
        return new Device(HostName.of(host), Path.of(directory));
    }

    @Test
    void matchingGivesTheOtherEndOnlyIfItIsOnThisHost() {
        PairMap map = parse("alpha:/mnt/nvme0 beta:/scratch/a\nalpha:/mnt/nvme1 gamma:/scratch/a");
        assertThat(map.matching(HostName.of("ALPHA.org"), device("beta", "/scratch/a")))
                .contains(Path.of("/mnt/nvme0"));
        assertThat(map.matching(HostName.of("beta"), device("alpha", "/mnt/nvme0")))
                .contains(Path.of("/scratch/a"));
        assertThat(map.matching(HostName.of("gamma"), device("beta", "/scratch/a")))
                .isEmpty();
    }

    @Test
    void anEarlierPairOfAnotherHostDoesNotHideALaterOne() {
        PairMap map = parse("beta:/b alpha:/a\nbeta:/b gamma:/c\nalpha.org:/a beta:/b");
        assertThat(map.matching(HostName.of("gamma"), device("beta", "/b"))).contains(Path.of("/c"));
        assertThat(map.partnersOf(device("beta", "/b"))).containsExactly(device("alpha", "/a"), device("gamma", "/c"));
    }

    @Test
    void aDigitAfterTheColonIsADevice() {
        assertThat(parse("n1:7 n2:10").partnersOf(device("n1", "/etc/7"))).containsExactly(device("n2", "/etc/10"));
    }

    @Test
    void starPairsWithinEachHostUnlessANamedPairClaimsAnEnd() {
        PairMap map = parse("*:/a *:/b\nalpha:/a beta:/c");
        assertThat(map.partnersOf(device("gamma", "/b"))).containsExactly(device("gamma", "/a"));
        assertThat(map.matching(HostName.of("beta"), device("gamma", "/b"))).isEmpty();
        assertThat(map.partnersOf(device("alpha", "/a"))).containsExactly(device("beta", "/c"));
        assertThat(map.partnersOf(device("alpha", "/b"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alpha:/a                   | 1:9  | expected the partner's host:device
            alpha:/a /b                | 1:10 | expected host:device
            alpha:/a <-> beta:/b       | 1:10 | expected host:device
            alpha:/a, beta:/b          | 1:9  | unexpected ','
            alpha:/a Alpha.org:/a/     | 1:10 | alpha:/a is paired with itself
            *:/a *:/a                  | 1:6  | paired with itself
            alpha:/a *:/b              | 1:10 | at both ends or at neither
            alpha:* beta:/b            | 1:7  | wildcards
            a:/a b:/b\\na:/a b:/c      | 2:1  | a:/a is paired with b:/c, which conflicts with b:/b on line 1
            a:/a b:/b\\na:/c b:/b      | 2:6  | conflicts with a:/a on line 1
            *:/a *:/b\\n*:/a *:/c      | 2:1  | conflicts
            """)
    void aFaultIsReportedWithItsPlace(String text, String position, String problem) {
        assertThatThrownBy(() -> parse(text.translateEscapes()))
                .hasMessageStartingWith("/etc/pairs.map:" + position + ": ")
                .hasMessageContaining(problem);
    }

    @Test
    void tooManyPartnersAreRefused() {
        String hub = IntStream.range(0, 50).mapToObj("hub:/a n%d:/a"::formatted).collect(joining("\n"));
        assertThatThrownBy(() -> parse(hub)).hasMessageContaining(":17:1: hub:/a is in more than 16 pairs");
    }

    @Test
    void randomPairsHoldInBothDirections() {
        for (long seed = 0; seed < 300; seed++) {
            List<Device> devices = new ArrayList<>(IntStream.range(0, 12)
                    .mapToObj(i -> device("n" + i / 3, "/d" + i % 3))
                    .toList());
            Collections.shuffle(devices, new Random(seed));
            PairMap map = parse(IntStream.range(0, 5)
                    .mapToObj(pair -> devices.get(2 * pair) + " " + devices.get(2 * pair + 1))
                    .collect(joining("\n")));
            for (int i = 0; i < devices.size(); i++) {
                assertThat(map.partnersOf(devices.get(i)))
                        .as("seed %d", seed)
                        .isEqualTo(i < 10 ? List.of(devices.get(i ^ 1)) : List.of());
            }
        }
    }
}
