package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AggregatorsTest {
    private static final List<String> HOSTS = List.of("a", "a", "b", "b");

    /** What MPICH 5.0.2 picked; null where it failed the open. */
    record Recorded(List<String> hosts, Map<String, String> hints, List<Integer> aggregators) {}

    static Recorded[] recorded() throws IOException {
        try (InputStream json = AggregatorsTest.class.getResourceAsStream("/conformance/aggregators.json")) {
            return new ObjectMapper().readValue(json, Recorded[].class);
        }
    }

    @ParameterizedTest
    @MethodSource("recorded")
    void picksWhatRomioPicksOrWarnsWhereRomioFails(Recorded romio) {
        Aggregators chosen = Aggregators.choose(
                romio.hosts(),
                romio.hints().getOrDefault("cb_config_list", "*:1"),
                Long.parseLong(romio.hints().getOrDefault("cb_nodes", "0")));

        boolean romioFailed = romio.aggregators() == null;
        assertThat(chosen.ranks()).isEqualTo(romioFailed ? List.of(0, 2) : romio.aggregators());
        assertThat(chosen.warning().isPresent()).isEqualTo(romioFailed);
    }

    @Test
    void blanksLetterCaseAndATrailingCommaChangeNothing() {
        assertThat(Aggregators.choose(HOSTS, " B : 2, a,", 0)).isEqualTo(Aggregators.choose(HOSTS, "b:2,a:1", 0));
    }

    @Test
    void aBadEntryKeepsEarlierPicksAndIsNamed() {
        Aggregators chosen = Aggregators.choose(HOSTS, "b:2,a:many", 0);

        assertThat(chosen.ranks()).containsExactly(2, 3);
        assertThat(chosen.warning().orElseThrow()).contains("a:many");
    }
}
