package io.hintio.hadoop.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.jobs.ApiJob;
import io.hintio.testing.Child;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** What the bundle's jar holds, and what it needs of a host. */
class BundleIT {
    @Test
    void itSharesNoNameWithAHostButThoseOfJnaAndOfTheApisLibraries() throws IOException {
        try (ZipFile bundle = new ZipFile(Jars.BUNDLE.toFile())) {
            assertThat(bundle.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .filteredOn(name -> name.matches(".*\\.(class|so)|META-INF/services/.*"))
                    .contains(
                            "META-INF/native/libio_hintio_shaded_netty_transport_native_io_uring42_x86_64.so",
                            "META-INF/native/libio_hintio_shaded_netty_transport_native_io_uring42_aarch_64.so")
                    .filteredOn(name -> !name.matches("(META-INF/(native/lib|services/))?io.hintio.*"))
                    .filteredOn(
                            name -> !name.matches("(META-INF/services/)?(reactor|org.reactivestreams|net.openhft).*"))
                    .filteredOn(name -> !name.startsWith("com/sun/jna/"))
                    .filteredOn(name -> !name.equals("META-INF/services/java.nio.file.spi.FileSystemProvider"))
                    .filteredOn(name -> !name.equals("META-INF/services/java.net.spi.URLStreamHandlerProvider"))
                    .filteredOn(name -> !name.equals("META-INF/services/org.apache.hadoop.fs.FileSystem"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProgramThatWasCompiledAgainstTheLibraryRunsOnIt(boolean behindTheLibrary, @TempDir Path directory) {
        List<Path> jars = new ArrayList<>(Host.HADOOP_3_5_0.jars());
        jars.addAll(behindTheLibrary ? Jars.LIBRARY : List.of());

        Child.Result job = new Hadoop(jars, directory)
                .java(ApiJob.class.getName())
                .args(directory.resolve("file"))
                .env("HINTIO_DRIVERS", "posix")
                .run();

        assertThat(new Printed(job.succeeded().out()).one("read")).containsExactly("4", "2", "posix");
        assertThat(directory.resolve("file")).hasContent("text");
    }

    /** Hadoop has SLF4J 1.7, and a missing method would show only when something is first logged. */
    @Test
    void allThatItAndItsLibrariesUseOfSlf4jIsInBothMajorVersions() throws Exception {
        Set<String> used = usedOfSlf4j();
        assertThat(used).contains("org/slf4j/LoggerFactory", "org/slf4j/Logger warn (Ljava/lang/String;)V");

        for (var api : List.of(Host.HADOOP_3_3_4.jar("slf4j-api-1.7.36"), Host.SPARK_4_3.jar("slf4j-api-2."))) {
            try (URLClassLoader slf4j =
                    new URLClassLoader(new URL[] {api.toUri().toURL()}, null)) {
                assertThat(used)
                        .as("missing from %s", api)
                        .filteredOn(name -> !has(slf4j, name))
                        .isEmpty();
            }
        }
    }

    /** Each is a class's name, or that and a member's name and descriptor. */
    private static Set<String> usedOfSlf4j() throws IOException {
        List<String> named = new ArrayList<>();
        Remapper recorder = new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String type) {
                named.add(type);
                return type;
            }

            @Override
            public String mapMethodName(String owner, String name, String descriptor) {
                named.add(String.join(" ", owner, name, descriptor));
                return name;
            }

            @Override
            public String mapFieldName(String owner, String name, String descriptor) {
                return mapMethodName(owner, name, descriptor);
            }
        };
        try (ZipFile bundle = new ZipFile(Jars.BUNDLE.toFile())) {
            for (ZipEntry entry : Collections.list(bundle.entries())) {
                byte[] bytes = bundle.getInputStream(entry).readAllBytes();
                if (entry.getName().endsWith(".class") && new String(bytes, ISO_8859_1).contains("org/slf4j/")) {
                    new ClassReader(bytes).accept(new ClassRemapper(new ClassWriter(0), recorder), 0);
                }
            }
        }
        named.removeIf(name -> !name.startsWith("org/slf4j/"));
        return new TreeSet<>(named);
    }

    private static boolean has(ClassLoader slf4j, String name) {
        String[] parts = name.split(" ");
        try {
            Class<?> type = slf4j.loadClass(parts[0].replace('/', '.'));
            return parts.length == 1 || members(type).anyMatch((parts[1] + " " + parts[2])::equals);
        } catch (ClassNotFoundException missing) {
            return false;
        }
    }

    private static Stream<String> members(Class<?> type) {
        return Stream.of(
                        Stream.of(type.getFields()).map(BundleIT::describe),
                        Stream.of(type.getMethods())
                                .map(it -> describe(it.getName(), it.getReturnType(), it.getParameterTypes())),
                        Stream.of(type.getConstructors())
                                .map(it -> describe("<init>", void.class, it.getParameterTypes())))
                .flatMap(members -> members);
    }

    private static String describe(Field field) {
        return field.getName() + " " + field.getType().descriptorString();
    }

    private static String describe(String name, Class<?> result, Class<?>[] parameters) {
        return name + " " + MethodType.methodType(result, parameters).descriptorString();
    }
}
