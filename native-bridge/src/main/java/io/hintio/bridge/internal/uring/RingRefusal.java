package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.LoadFailure;
import io.hintio.bridge.internal.libc.LoadFailure.Finding;
import io.hintio.core.Errno;
import io.hintio.core.spi.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds out why there is no ring, and what would cure it. */
final class RingRefusal {
    private static final Path SYSCTL = Path.of("/proc/sys/kernel/io_uring_disabled");

    private static final String TURNED_OFF = "noNative";
    private static final String NO_CLASSES = "ClassNotFoundException: .*\\.uring\\.IoUring$";
    private static final String NO_LIBRARY = "FileNotFoundException: META-INF/native/";
    private static final String OTHER_VERSION =
            "NoSuchMethodError|NoSuchFieldError|AbstractMethodError|ClassNotFoundException|Multiple resources found";
    private static final String OLD_KERNEL = "at least kernel version|Not all operations are supported|IORING_FEAT_";
    private static final String REFUSED = "failed to create io_uring";
    private static final String NO_MEMORY = "memlock|failed to mmap";

    private static final String NEWER_KERNEL = "use Linux 5.14 or later";
    private static final String MORE_MEMORY = "raise the limit on locked memory, ulimit -l";
    private static final String STANDALONE = ", or depend on hintio-standalone";

    private RingRefusal() {}

    /** Explains the errno with which the kernel has refused a ring. Blocks. */
    static UnavailableException ofKernel(int errno) {
        Optional<Errno> known = Errno.of(errno);
        return new UnavailableException(
                "io_uring cannot be set up: failed to create io_uring: "
                        + Linux.failure(errno).reason(),
                known.isEmpty() ? "" : remedy(known.get(), sysctl()));
    }

    /** Explains Netty's failure and names a remedy. This method blocks, and the caller must have loaded the C library. */
    static UnavailableException of(Throwable cause) {
        LoadFailure failure = new LoadFailure(cause);
        Finding finding = failure.find(TURNED_OFF, "start Java without that property")
                .or(() -> failure.find(NO_CLASSES, "add netty-transport-classes-io_uring" + STANDALONE))
                .or(() -> failure.find(REFUSED, "").map(refusal -> new Finding(refusal.error(), askTheKernel())))
                .or(() -> failure.ofMachine("java.io.tmpdir"))
                .or(() -> failure.find(OTHER_VERSION, "give every Netty jar one version of 4.2" + STANDALONE))
                .or(() -> failure.find(OLD_KERNEL, NEWER_KERNEL))
                .or(() -> failure.find(NO_MEMORY, MORE_MEMORY))
                .or(() -> failure.find(
                        NO_LIBRARY,
                        "add netty-transport-native-io_uring with this processor's classifier" + STANDALONE))
                .orElseGet(() -> failure.unexplained(askTheKernel()));
        return new UnavailableException("io_uring cannot be set up: " + finding.error(), finding.remedy(), cause);
    }

    /**
     * Tries to make a ring in order to learn the errno, and returns the remedy for it. Netty's exception has only the
     * errno's text, which depends on the locale.
     */
    private static String askTheKernel() {
        return ofKernel(TrialRing.setupError()).remedy();
    }

    /** {@code sysctl} is the value of {@code kernel.io_uring_disabled}. */
    static String remedy(Errno setupError, String sysctl) {
        return switch (setupError) {
            case EPERM ->
                switch (sysctl) {
                    case "1" -> "join the group of the sysctl kernel.io_uring_group, or set kernel.io_uring_disabled=0";
                    case "2" -> "set the sysctl kernel.io_uring_disabled=0";
                    default -> "allow the io_uring calls in the seccomp profile of the container or the service";
                };
            case EACCES -> "allow io_uring in the SELinux or AppArmor policy";
            case ENOSYS -> NEWER_KERNEL + ", built with io_uring, and allow its calls in any seccomp profile";
            case ENOMEM -> MORE_MEMORY;
            case EMFILE, ENFILE -> "raise the limit on open files, ulimit -n";
            default -> "";
        };
    }

    private static String sysctl() {
        try {
            return Files.readString(SYSCTL).strip();
        } catch (IOException olderKernel) {
            return "0";
        }
    }
}
