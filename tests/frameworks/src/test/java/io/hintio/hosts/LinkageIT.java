package io.hintio.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * hintio is compiled against newer Reactor, Netty, JNA and SLF4J than hosts pin. A program runs only a few of its
 * calls to them, so this reads them all from the class files.
 */
class LinkageIT {
    private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
    private ClassLoader hostClasses;

    @ParameterizedTest
    @MethodSource("io.hintio.hosts.Host#supported")
    void theHostHasEveryMethodAndFieldThatHintioUses(Host host) throws IOException {
        List<URL> urls = new ArrayList<>();
        List<String> ownClasses = new ArrayList<>();
        for (Path jar : host.jars()) {
            urls.add(jar.toUri().toURL());
            ownClasses.addAll(ownClassesIn(jar));
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            hostClasses = loader;
            List<Member> used = ownClasses.stream()
                    .flatMap(name -> read(name).orElseThrow().methods.stream())
                    .flatMap(method -> Stream.of(method.instructions.toArray()))
                    .flatMap(LinkageIT::membersUsedBy)
                    .filter(member -> !member.owner().matches("(java/|\\[|io/micrometer/).*"))
                    .distinct()
                    .toList();

            assertThat(used).anyMatch(member -> member.owner().equals("reactor/core/publisher/Mono"));
            assertThat(used.stream().filter(member -> !has(member.owner(), member)))
                    .isEmpty();
        }
    }

    private static List<String> ownClassesIn(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches("io/hintio/(?!shaded/).*\\.class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()))
                    .toList();
        }
    }

    private static Stream<Member> membersUsedBy(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return Stream.of(new Member(call.owner, call.name, call.desc));
        } else if (instruction instanceof FieldInsnNode field) {
            return Stream.of(new Member(field.owner, field.name, field.desc));
        } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
            return Stream.of(lambda.bsmArgs)
                    .filter(Handle.class::isInstance)
                    .map(Handle.class::cast)
                    .map(target -> new Member(target.getOwner(), target.getName(), target.getDesc()));
        }
        return Stream.empty();
    }

    private boolean has(String className, Member member) {
        return read(className)
                .filter(type -> type.methods.stream().anyMatch(method -> member.is(method.name, method.desc))
                        || type.fields.stream().anyMatch(field -> member.is(field.name, field.desc))
                        || Stream.concat(Stream.of(type.superName), type.interfaces.stream())
                                .filter(Objects::nonNull)
                                .anyMatch(parent -> has(parent, member)))
                .isPresent();
    }

    private Optional<ClassNode> read(String className) {
        return classes.computeIfAbsent(className, name -> {
            try (InputStream bytes = hostClasses.getResourceAsStream(name + ".class")) {
                if (bytes == null) {
                    return Optional.empty();
                }
                ClassNode type = new ClassNode();
                new ClassReader(bytes).accept(type, ClassReader.SKIP_DEBUG);
                return Optional.of(type);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private record Member(String owner, String name, String descriptor) {
        boolean is(String otherName, String otherDescriptor) {
            return name.equals(otherName) && descriptor.equals(otherDescriptor);
        }
    }
}
