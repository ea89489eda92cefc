package io.hintio.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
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
                Stream.concat(types().map(PublicApiTest::describe), members().map(PublicApiTest::describe))
                        .sorted()
                        .toList());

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

    private static Stream<JavaClass> types() {
        return Product.CLASSES.stream().filter(Product::isApi);
    }

    private static Stream<JavaMember> members() {
        return types().map(JavaClass::getMembers)
                .flatMap(Set::stream)
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(member -> !member.getModifiers().contains(JavaModifier.SYNTHETIC))
                .filter(member -> !Set.of("equals", "hashCode", "toString", "values", "valueOf")
                        .contains(member.getName()));
    }

    private static String describe(JavaClass type) {
        Stream<JavaType> supertypes = Stream.concat(
                type.getSuperclass().stream(),
                type.getInterfaces().stream().sorted(Comparator.comparing(JavaType::getName)));
        return (type.getName() + (type.isInterface() ? " is an interface " : " is ") + names(supertypes)).strip();
    }

    private static String describe(JavaMember member) {
        String signature = member instanceof JavaCodeUnit code
                ? "(" + names(code.getParameterTypes().stream()) + "): " + names(Stream.of(code.getReturnType()))
                : ": " + names(Stream.of(((JavaField) member).getType()));
        return member.getOwner().getName() + "." + member.getName()
                + signature.replace(": ", ": " + modifiers(member.getModifiers()));
    }

    private static String modifiers(Set<JavaModifier> all) {
        return Stream.of(JavaModifier.STATIC, JavaModifier.ABSTRACT)
                .filter(all::contains)
                .map(modifier -> modifier.name().toLowerCase(Locale.ROOT) + " ")
                .collect(Collectors.joining());
    }

    /** Packages are left out, to keep the lines readable. */
    private static String names(Stream<JavaType> types) {
        return types.map(type -> type.getName().replaceAll("(?<=^|[< ]|\\[L)([a-z][a-z0-9]*\\.)+", ""))
                .collect(Collectors.joining(", "));
    }
}
