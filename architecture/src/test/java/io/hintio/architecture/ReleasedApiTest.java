package io.hintio.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Programs that were written against the release must keep working. {@code released-api.txt} is that release's {@code
 * api.txt}, and changes only at the next release. {@link PublicApiTest} keeps {@code api.txt} equal to the code.
 */
class ReleasedApiTest {
    private static final String INTERFACE = " is an interface";
    private static final List<String> SAMPLE =
            List.of("a.Driver is an interface", "a.Driver.name(): abstract String", "a.File is Object, Closeable");

    @Test
    void theApiHasOnlyGrownSinceTheRelease() throws IOException {
        assertThat(breaks(Files.readAllLines(Path.of("released-api.txt")), Files.readAllLines(Path.of("api.txt"))))
                .isEmpty();
    }

    @Test
    void aLostMemberALostSupertypeAndANewAbstractMethodAreBreaks() {
        List<String> changed =
                List.of("a.Driver is an interface", "a.Driver.start(): abstract void", "a.File is Object");

        assertThat(breaks(SAMPLE, changed))
                .containsExactly(
                        "gone: a.Driver.name(): abstract String",
                        "gone: a.File is Object, Closeable",
                        "not a default method: a.Driver.start(): abstract void");
    }

    @Test
    void aDefaultMethodANewSupertypeAndANewInterfaceAreNoBreaks() {
        List<String> grown = List.of(
                "a.Driver is an interface",
                "a.Driver.name(): abstract String",
                "a.Driver.start(): void",
                "a.File is Base, Closeable",
                "a.Names is an interface",
                "a.Names.list(): abstract List");

        assertThat(breaks(SAMPLE, grown)).isEmpty();
    }

    private static List<String> breaks(List<String> released, List<String> today) {
        List<String> breaks = new ArrayList<>();
        released.stream()
                .filter(old -> today.stream().noneMatch(line -> keeps(line, old)))
                .forEach(old -> breaks.add("gone: " + old));
        Set<String> releasedTypes = released.stream()
                .filter(ReleasedApiTest::isType)
                .map(ReleasedApiTest::typeOf)
                .collect(Collectors.toSet());
        today.stream()
                .filter(line -> line.contains(": abstract ") && !released.contains(line))
                .filter(line -> releasedTypes.contains(line.substring(0, line.lastIndexOf('.', line.indexOf('(')))))
                .forEach(line -> breaks.add("not a default method: " + line));
        return breaks;
    }

    /** A member's line must stay as it is. A type may gain supertypes. */
    private static boolean keeps(String line, String old) {
        if (!isType(old) || !isType(line)) {
            return line.equals(old);
        }
        return typeOf(line).equals(typeOf(old))
                && line.contains(INTERFACE) == old.contains(INTERFACE)
                && supertypes(line).containsAll(supertypes(old));
    }

    private static boolean isType(String line) {
        return !line.contains(": ");
    }

    private static String typeOf(String line) {
        return line.substring(0, line.indexOf(" is"));
    }

    private static List<String> supertypes(String line) {
        return Stream.of(line.replaceFirst(".*? is( an interface)? ?", "").split(", "))
                .filter(name -> !name.isEmpty() && !name.equals("Object"))
                .toList();
    }
}
