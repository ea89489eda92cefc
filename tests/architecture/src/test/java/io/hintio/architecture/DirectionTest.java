package io.hintio.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class DirectionTest {
    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(Product.CLASSES);
    }

    @Test
    void aModuleUsesOnlyTheLibraryModulesBeforeIt() {
        List<String> modules =
                Stream.concat(Product.LIBRARY.stream(), Product.LEAVES.stream()).toList();
        for (int user = 0; user < modules.size(); user++) {
            for (int used = Math.min(user, Product.LIBRARY.size()); used < modules.size(); used++) {
                if (used != user) {
                    noClasses()
                            .that(in(modules.get(user)))
                            .should()
                            .dependOnClassesThat(in(modules.get(used)))
                            .check(Product.CLASSES);
                }
            }
        }
    }

    @Test
    void leavesUseOnlyThePublicApi() {
        for (String leaf : Product.LEAVES) {
            noClasses()
                    .that(in(leaf))
                    .should()
                    .dependOnClassesThat(describe(
                            "are the library's internals",
                            type -> Product.isInternal(type) && !Product.isIn(type, leaf)))
                    .check(Product.CLASSES);
        }
    }

    /** It is the proof that a driver for a file system's own client can be written outside this project. */
    @Test
    void theCephFsDriverUsesOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("io.hintio.bridge.internal.cephfs")
                .should()
                .dependOnClassesThat(describe(
                        "are internals other than Ceph's own",
                        type -> Product.isInternal(type)
                                && !type.getPackageName().matches(".*\\.ceph(fs)?")))
                .check(Product.CLASSES);
    }

    @Test
    void theProviderUsesOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("io.hintio.provider..")
                .should()
                .dependOnClassesThat(describe(
                        "are internals other than its own",
                        type -> Product.isInternal(type)
                                && !type.getPackageName().startsWith("io.hintio.provider.")))
                .check(Product.CLASSES);
    }

    @Test
    void coreKnowsNeitherVertxNorNativeCode() {
        noClasses()
                .that(in("core"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..", "io.netty..", "com.sun.jna..")
                .check(Product.CLASSES);
    }

    @Test
    void vertxInternalsStayInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.hintio.internal.reactive")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx.core.internal..", "io.vertx.core.impl..")
                .check(Product.CLASSES);
    }

    @Test
    void everyPackageIsNullMarkedAndBelongsToOneModule() {
        for (JavaClass type : Product.CLASSES) {
            if (!Product.isIn(type, "examples")) {
                assertThat(type.getPackage().isAnnotatedWith(NullMarked.class))
                        .as(type.getPackageName())
                        .isTrue();
            }
        }
        for (String module : Product.LIBRARY) {
            for (JavaClass type : Product.CLASSES.that(in(module))) {
                assertThat(type.getPackage().getClasses())
                        .allMatch(sibling -> sibling.isArray() || Product.isIn(sibling, module));
            }
        }
    }

    private static DescribedPredicate<JavaClass> in(String module) {
        return describe("are in " + module, type -> Product.isIn(type, module));
    }
}
