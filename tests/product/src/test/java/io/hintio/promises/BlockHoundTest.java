package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.bridge.internal.platform.LinuxPlatform;
import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.testing.ChildJvm;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Mono;

/** No call that can block is made on an event loop. */
class BlockHoundTest {
    @OnEveryDriver
    void findsNoBlockingCallOnALoop(String driver, @TempDir Path directory) throws IOException {
        ChildJvm jvm = ChildJvm.of(Hound.class)
                .options("-XX:+AllowRedefinitionToAddDeleteMethods", "-Djdk.attach.allowAttachSelf");

        String out = Tour.prepare(
                        jvm, driver, driver.equals("uring") ? "io_uring" : "nio", directory, directory, directory)
                .run()
                .succeeded()
                .out();

        assertThat(out.lines()).containsExactly("the tour is over", "java.nio.file.Files.exists");
    }

    /** Prints the blocking calls of a tour, and then one that it makes on purpose. */
    static final class Hound {
        public static void main(String[] args) throws ClassNotFoundException {
            List<String> found = new CopyOnWriteArrayList<>();
            BlockHound.Builder hound = BlockHound.builder()
                    .loadIntegrations()
                    .blockingMethodCallback(method -> found.add(method.getClassName() + "." + method.getName() + "\n"
                            + Arrays.stream(new Throwable().getStackTrace())
                                    .map(frame -> "  " + frame)
                                    .collect(Collectors.joining("\n"))));
            // BlockHound knows the streams of java.io, but neither java.nio nor the C library.
            mark(
                    hound,
                    Files.class,
                    "exists",
                    "isDirectory",
                    "isRegularFile",
                    "isSymbolicLink",
                    "isWritable",
                    "readAttributes",
                    "readSymbolicLink",
                    "getAttribute",
                    "getFileStore",
                    "newByteChannel",
                    "newInputStream",
                    "move",
                    "delete");
            mark(hound, Class.forName("sun.nio.fs.UnixPath"), "toRealPath");
            mark(
                    hound,
                    Class.forName("sun.nio.ch.FileChannelImpl"),
                    "open",
                    "read",
                    "write",
                    "size",
                    "truncate",
                    "force",
                    "implCloseChannel");
            mark(hound, Descriptor.class, "open");
            mark(hound, LinuxPlatform.class, "load", "volumeOf");
            mark(
                    hound,
                    Class.forName("io.hintio.bridge.internal.platform.LinuxNamespace"),
                    "stat",
                    "statTarget",
                    "readLink",
                    "list",
                    "rename",
                    "deleteFile",
                    "syncDirectory");
            hound.install();
            Tour tour = new Tour(args);

            tour.take(false);
            found.forEach(System.out::println);
            System.out.println("the tour is over");
            found.clear();
            tour.onLoop(() -> Mono.just(Files.exists(Path.of("any"))));
            System.out.println(found.get(0).lines().findFirst().orElseThrow());
        }

        private static void mark(BlockHound.Builder hound, Class<?> type, String... names) {
            for (Method method : type.getDeclaredMethods()) {
                if (Set.of(names).contains(method.getName())) {
                    String signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                            .toMethodDescriptorString();
                    hound.markAsBlocking(type, method.getName(), signature);
                }
            }
        }
    }
}
