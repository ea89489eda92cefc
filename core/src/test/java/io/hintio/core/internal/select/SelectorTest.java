package io.hintio.core.internal.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.hintio.core.Settings;
import io.hintio.core.spi.Component;
import io.hintio.core.spi.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    private record Part(String name, int priority) implements Component {}

    private static final List<Part> FOUND = List.of(new Part("nio", 10), new Part("uring", 80), new Part("posix", 50));

    private static Selector<Part> selector(Map<String, String> environment) {
        return Selector.of("driver", FOUND, AllowList.setting("DRIVERS", ""), Settings.of(environment));
    }

    private static String decline(Part part) throws UnavailableException {
        throw new UnavailableException(part.name() + " is denied", "allow it");
    }

    @Test
    void theHighestPriorityWinsAndTheOthersAreNotAsked() {
        List<String> asked = new ArrayList<>();
        Selection<Part, String> selection = selector(Map.of()).select(part -> {
            asked.add(part.name());
            return part.name();
        });

        assertThat(selection.offer()).isEqualTo("uring");
        assertThat(asked).containsExactly("uring");
        assertThat(selection.reasons())
                .containsExactly(
                        entry("posix", "lost to uring: priority 50 against 80"),
                        entry("nio", "lost to uring: priority 10 against 80"));
    }

    @ParameterizedTest
    @CsvSource({
        "HINTIO_DRIVERS, ^uring, posix",
        "HINTIO_DRIVERS, '^uring,posix', nio",
        "HINTIO_DRIVERS, 'nio,posix', posix",
        "HINTIO_DRIVERS, ^absent, uring",
        "HINTIO_NIO_PRIORITY, 99, nio",
        "HINTIO_URING_PRIORITY, -5, posix",
        "HINTIO_POSIX_PRIORITY, 80, posix"
    })
    void listsFilterPrioritiesReorderAndTiesGoByName(String variable, String value, String winner) {
        assertThat(selector(Map.of(variable, value))
                        .select(Part::name)
                        .component()
                        .name())
                .isEqualTo(winner);
    }

    @Test
    void aComponentThatDeclinesOrThrowsIsSkippedWithItsReason() {
        Selection<Part, String> selection = selector(Map.of()).select(part -> switch (part.name()) {
            case "uring" -> decline(part);
            case "posix" -> throw new UnsatisfiedLinkError("no libc");
            default -> part.name();
        });

        assertThat(selection.offer()).isEqualTo("nio");
        assertThat(selection.reasons())
                .containsExactly(
                        entry("uring", "declined: uring is denied (allow it)"),
                        entry("posix", "failed: java.lang.UnsatisfiedLinkError: no libc"));
    }

    @Test
    void anUnknownIncludedNameFailsEvenBesideAKnownOne() {
        assertThatThrownBy(() -> selector(Map.of("HINTIO_DRIVERS", "nio,urnig")))
                .hasMessage("HINTIO_DRIVERS=nio,urnig: there is no driver urnig (did you mean uring?);"
                        + " the drivers are uring, posix, nio");
    }

    @Test
    void withNoCandidateLeftTheErrorGivesEveryReason() {
        Selector<Part> selector = selector(Map.of("HINTIO_DRIVERS", "posix"));

        assertThatThrownBy(() -> selector.select(SelectorTest::decline))
                .hasMessage("no driver can serve: uring is excluded by HINTIO_DRIVERS=posix;"
                        + " posix declined: posix is denied (allow it); nio is excluded by HINTIO_DRIVERS=posix");
    }

    @Test
    void aNamedComponentServesOrTheSelectionFails() {
        Selector<Part> selector = selector(Map.of("HINTIO_DRIVERS", "^posix"));

        assertThat(selector.selectNamed("NIO", Part::name).offer()).isEqualTo("nio");
        assertThatThrownBy(() -> selector.selectNamed("nio", SelectorTest::decline))
                .hasMessageStartingWith("driver nio declined: nio is denied (allow it)");
        assertThatThrownBy(() -> selector.selectNamed("posix", Part::name))
                .hasMessageStartingWith("driver posix is excluded by HINTIO_DRIVERS=^posix");
        assertThatThrownBy(() -> selector.selectNamed("noi", Part::name))
                .hasMessage("there is no driver noi (did you mean nio?); the drivers are uring, posix, nio");
    }

    @Test
    void twoComponentsCannotShareAName() {
        List<Part> twins = List.of(new Part("nio", 1), new Part("nio", 2));

        assertThatThrownBy(() -> Selector.of("driver", twins, AllowList.setting("D", ""), Settings.of(Map.of())))
                .hasMessage("two drivers on the class path are named nio");
    }
}
