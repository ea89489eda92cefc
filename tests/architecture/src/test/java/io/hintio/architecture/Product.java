package io.hintio.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The compiled main classes of the modules. */
final class Product {
    /** Each may use only those before it. */
    static final List<String> LIBRARY = List.of("core", "io-adapter", "native-bridge");

    static final List<String> LEAVES = List.of("hadoop", "spark", "cli", "bench", "examples");

    static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("jmh_generated"))
            .importPaths(Stream.concat(LIBRARY.stream(), LEAVES.stream())
                    .map(Product::classesOf)
                    .toList());

    private Product() {}

    private static Path classesOf(String module) {
        Path classes =
                Path.of("../..", module, "target", "classes").toAbsolutePath().normalize();
        assertThat(classes).isNotEmptyDirectory();
        return classes;
    }

    static boolean isIn(JavaClass type, String module) {
        return type.getBaseComponentType()
                .getSource()
                .filter(source -> source.getUri().toString().contains("/" + module + "/target/classes/"))
                .isPresent();
    }

    static boolean isInternal(JavaClass type) {
        return type.getPackageName().matches("io\\.hintio.*\\.internal(\\..*)?");
    }

    /** Whether users may write programs against it. */
    static boolean isApi(JavaClass type) {
        boolean published =
                Stream.concat(LIBRARY.stream(), Stream.of("hadoop", "spark")).anyMatch(module -> isIn(type, module));
        return published
                && !isInternal(type)
                && type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(Product::isApi).orElse(true);
    }
}
