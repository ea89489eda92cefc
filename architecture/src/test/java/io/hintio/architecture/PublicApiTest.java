package io.hintio.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiTest {
    private static final Path RECORDED = Path.of("api.txt");
    private static final Path ACTUAL = Path.of("target", "api.txt");

    /** A line that disappears breaks users' programs; a new one is a promise for good. */
    @Test
    void theApiIsTheRecordedOne() throws IOException {
        Files.write(
                ACTUAL,
                members().map(PublicApiTest::describe).distinct().sorted().toList());

        assertThat(ACTUAL)
                .as("to publish an addition, copy %s to %s", ACTUAL, RECORDED)
                .hasSameTextualContentAs(RECORDED);
    }

    @Test
    void noSignatureShowsAnInternalType() {
        assertThat(members()
                        .filter(member ->
                                member.getAllInvolvedRawTypes().stream().anyMatch(Product::isInternal)))
                .isEmpty();
    }

    private static Stream<JavaMember> members() {
        return Product.CLASSES.stream()
                .filter(Product::isApi)
                .map(JavaClass::getMembers)
                .flatMap(Set::stream)
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(member -> !member.getModifiers().contains(JavaModifier.SYNTHETIC))
                .filter(member -> !Set.of("equals", "hashCode", "toString", "values", "valueOf")
                        .contains(member.getName()));
    }

    private static String describe(JavaMember member) {
        String result = member instanceof JavaMethod method
                ? ": " + method.getRawReturnType().getName()
                : "";
        // Packages are left out after the owner's, to keep the lines readable.
        String signature =
                member.getFullName().substring(member.getOwner().getName().length()) + result;
        return member.getOwner().getName() + signature.replaceAll("(?<=[( ])(\\[L)?([a-z][a-z0-9]*\\.)+", "$1");
    }
}
