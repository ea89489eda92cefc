package io.hintio.core.internal.devices;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalMapTest {
    private static LocalMap parse(String text) {
        return LocalMap.parse(Path.of("/etc/local.map"), text);
    }

    private static String device(LocalMap map, String host, int core) {
        return map.deviceOf(HostName.of(host), core).directory().toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alpha:0 /a\nalpha:12 /b\n",
                "alpha:0 /a alpha:12 /b",
                "\uFEFFalpha:0 /a\r\n\r\nalpha:12 /b\r\n",
                "alpha:0\u00a0/a\ralpha:12\t\f\u000b/b",
                "# title\nalpha:0 /a# note\nalpha:12 /b // no newline follows",
                "/* alpha:0 /x\n /* alpha:12 /y */ alpha:0 /* between */ /a /**/alpha:12 /b",
                "ALPHA:0 /a/\nAlpha.Example.Org.:012 /x/..//b",
                "alpha:0-11 /a\nalpha:12,20-23 /b",
                "alpha:0 /a\nalpha:0 /a\nalpha:10-12 /b\nalpha:12-15 /b",
                "alpha:0 ../a\nalpha:12 ../b"
            })
    void everySpellingGivesTheSameDevices(String text) {
        LocalMap map = parse(text);
        for (String host : List.of("alpha", "ALPHA.example.org")) {
            assertThat(List.of(device(map, host, 0), device(map, host, 12))).containsExactly("/a", "/b");
        }
    }

    @Test
    void theMostSpecificRecordWins() {
        LocalMap map = parse("*:* /any\n*:3 /three\nalpha:* /alpha\nalpha:0-15 /wide\nalpha:4-7 /narrow\nalpha:5 /one");
        assertThat(IntStream.of(5, 6, 3, 16).mapToObj(core -> device(map, "alpha", core)))
                .containsExactly("/one", "/narrow", "/wide", "/alpha");
        assertThat(device(map, "beta", 3)).isEqualTo("/three");
        assertThat(device(map, "beta", 4)).isEqualTo("/any");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            alpha:0                          | 1:8  | expected a device after 'alpha:0'
            alpha:0 # note\\n/a              | 1:8  | expected a device
            alpha:0 /* \\n */ /a             | 1:8  | expected a device
            alpha:0 beta:1                   | 1:9  | expected a directory, but found 'beta:1'
            alpha 0 /a                       | 1:1  | expected host:core
            alpha: 0 /a                      | 1:1  | no blank around the colon
            alpha:0 /a /b                    | 1:12 | expected host:core
            alpha:x /a                       | 1:7  | expected a core
            alpha:-1 /a                      | 1:7  | expected a core
            alpha:0,/a                       | 1:9  | expected a core
            alpha:99999999999 /a             | 1:7  | a core from 0 to 999999
            alpha:1,7-3 /a                   | 1:9  | runs backwards
            node*:0 /a                       | 1:5  | unexpected '*'
            alpha:0 /mnt/*                   | 1:14 | wildcards
            alpha:0 "/a"                     | 1:9  | without quotes
            alpha:0 $TMP/a                   | 1:9  | variables
            alpha:0 /a;                      | 1:11 | unexpected ';'
            \uFEFFalpha:0 /a\\33[2J          | 1:11 | unexpected '\\u001b'
            alpha:0 /a\uFFFD                 | 1:11 | not UTF-8
            a:0 /a\\r\\n\\r\\n  /* b:0 /b    | 3:3  | never closed
            alpha:0 /a\\nbeta:0\\ngamma:0 /c | 2:7  | expected a device
            alpha:0 /a\\nALPHA.x.org:0 /b    | 2:1  | conflicts with alpha:0 /a on line 1
            alpha:0-7 /a\\n alpha:4-11 /b    | 2:2  | conflicts with alpha:0-7 /a on line 1
            *:* /a *:* /b                    | 1:8  | conflicts with *:* /a
            """)
    void aFaultIsReportedWithItsPlace(String text, String position, String problem) {
        assertThatThrownBy(() -> parse(text.translateEscapes()))
                .isInstanceOfSatisfying(
                        HintIOException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.CONFIGURATION))
                .hasMessageStartingWith("/etc/local.map:" + position + ": ")
                .hasMessageContaining(problem);
    }

    @Test
    void aMissingHostAndAMissingCoreAreDifferentErrors() {
        LocalMap map = parse("alpha:0-3,8 /a");
        assertThatThrownBy(() -> device(map, "alphabet", 0)).hasMessageContaining("no record for host alphabet");
        assertThatThrownBy(() -> device(map, "alpha", 4))
                .hasMessageEndingWith("no record for core 4 of host alpha, only for cores 0-3,8");
    }

    @Test
    void domainsAndAddressesTellHostsApart() {
        LocalMap map = parse("n.east:0 /e\nn.west:0 /w\n10.0.0.1:0 /ip\n*:0 /other");
        assertThat(device(map, "n.west.example.org", 0)).isEqualTo("/w");
        assertThat(device(map, "10.0.0.1", 0)).isEqualTo("/ip");
        assertThat(List.of("n.north", "10.0.0.2", "10").stream().map(host -> device(map, host, 0)))
                .containsOnly("/other");
        assertThatThrownBy(() -> device(map, "n", 0)).hasMessageContaining("could be n.west or n.east");
    }

    @Test
    void aLargeClusterIsReadButTooManyRecordsOfOneHostAreRefused() {
        assertThat(device(parse(lines(40_000, "n%d:0-63 /nvme")), "n39999", 63)).isEqualTo("/nvme");
        assertThatThrownBy(() -> parse(lines(40_000, "n:%d /nvme")))
                .hasMessageContaining(":2049:1: host n has more than 2048 records");
    }

    /** The model paints each core's device, from the widest record to the narrowest. */
    @Test
    void randomNestedRecordsInAnyOrderAgreeWithAModel() {
        List<String> gaps = List.of("\n", "\r\n", "\r", " ", " # x\n", " // y\r\n", " /* z:0 /z\n */ ", "\n\n\t");
        for (long seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String[] model = new String[32];
            List<String> records = new ArrayList<>();
            for (String host : List.of("*", "Alpha", "beta")) {
                for (int width = model.length; width > 0; width /= 2) {
                    for (int first = 0; first < model.length; first += width) {
                        if (records.isEmpty() || random.nextInt(6) == 0) {
                            String device = "/d" + records.size();
                            records.add(host + ":" + first + "-" + (first + width - 1) + " " + device);
                            IntStream.range(first, first + width)
                                    .filter(core -> !host.equals("beta"))
                                    .forEach(core -> model[core] = device);
                        }
                    }
                }
            }
            Collections.shuffle(records, random);
            LocalMap map = parse(records.stream()
                    .map(record -> record + gaps.get(random.nextInt(gaps.size())))
                    .collect(joining()));
            assertThat(IntStream.range(0, model.length).mapToObj(core -> device(map, "alpha.org", core)))
                    .as("seed %d", seed)
                    .containsExactly(model);
        }
    }

    private static String lines(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(joining("\n"));
    }
}
