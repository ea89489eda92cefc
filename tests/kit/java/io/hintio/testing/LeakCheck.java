package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Stats;
import java.io.File;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test that leaves a temporary file's descriptor, a ring or one of hintio's threads behind, or whose calls
 * broke a driver's rules. It registers itself wherever this kit is on the class path.
 *
 * <p>Threads end only when their {@code HintIO} has closed. That waits for every operation and, with assertions on,
 * fails if pooled memory is still lent, so this covers those two as well.
 */
public final class LeakCheck implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    /** For a class whose tests share a {@code HintIO}: its threads and rings are checked after the last test. */
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    public @interface SharedInstance {}

    private static final ExtensionContext.Namespace BEFORE = ExtensionContext.Namespace.create(LeakCheck.class);
    private static final Duration GRACE = Duration.ofSeconds(20);
    private static final String RING = "anon_inode:[io_uring]";
    private static final Pattern TESTED_FILE = Pattern.compile(".*/junit-?\\d+(/.*)?|/dev/(shm/.*|zero|full)");
    private static final Queue<String> BREACHES = new ConcurrentLinkedQueue<>();

    /** The open descriptors of temporary files and devices, each as its number and path. */
    public static Set<String> openFiles() {
        return descriptors().stream().filter(entry -> !entry.endsWith(RING)).collect(Collectors.toSet());
    }

    /** For a child JVM: whatever it still holds once things have had time to end. */
    public static Set<String> remaining() {
        Eventually.within(GRACE, () -> held(true).isEmpty());
        return held(true);
    }

    /** Waits until the instance holds no file, operation or pooled memory. */
    public static void awaitIdle(HintIO io) {
        Eventually.within(Eventually.PATIENCE, () -> holdings(io).equals(List.of(0L, 0L, 0L)));
        assertThat(holdings(io)).as("open files, operations and lent bytes").containsOnly(0L);
    }

    private static List<Long> holdings(HintIO io) {
        Stats stats = io.stats();
        return List.of(stats.openFiles(), stats.pendingOperations(), stats.lentBufferBytes());
    }

    static void noteBreach(String breach) {
        BREACHES.add(breach);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        beforeEach(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        context.getStore(BEFORE).put(context.getUniqueId(), held(true));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        check(context, !sharesInstance(context.getRequiredTestClass()));
    }

    @Override
    public void afterAll(ExtensionContext context) {
        check(context, !sharesInstance(context.getRequiredTestClass().getEnclosingClass()));
    }

    private static boolean sharesInstance(Class<?> type) {
        return type != null
                && (type.isAnnotationPresent(SharedInstance.class) || sharesInstance(type.getEnclosingClass()));
    }

    @SuppressWarnings("unchecked") // beforeEach stored it
    static Set<String> atStartOf(ExtensionContext context) {
        return context.getStore(BEFORE).get(context.getUniqueId(), Set.class);
    }

    private static void check(ExtensionContext context, boolean instances) {
        Set<String> before = atStartOf(context);
        List<String> breaches = List.copyOf(BREACHES);
        BREACHES.clear();
        // An extension that ran earlier may have failed before this one took stock.
        if (before != null
                && !Eventually.within(
                        GRACE, () -> leakedSince(before, instances).isEmpty())) {
            assertThat(List.copyOf(leakedSince(before, instances)))
                    .as("left behind")
                    .isEmpty();
        }
        assertThat(breaches).as("breaches of the driver interface").isEmpty();
    }

    static Set<String> leakedSince(Set<String> before, boolean instances) {
        Set<String> leaked = held(instances);
        leaked.removeAll(before);
        return leaked;
    }

    private static Set<String> held(boolean instances) {
        Set<String> held = new HashSet<>(instances ? descriptors() : openFiles());
        if (instances) {
            for (Thread thread : threads()) {
                if (thread != null && thread.getName().startsWith("hintio-")) {
                    held.add("thread " + thread.getId() + " " + thread.getName());
                }
            }
        }
        return held;
    }

    private static Thread[] threads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        root.enumerate(threads);
        return threads;
    }

    /** Leaves out what the JVM opens lazily and keeps, such as jars. Empty where there is no /proc. */
    private static List<String> descriptors() {
        List<String> found = new ArrayList<>();
        File[] links = new File("/proc/self/fd").listFiles();
        for (File link : links == null ? new File[0] : links) {
            String target;
            try {
                target = Files.readSymbolicLink(link.toPath()).toString();
            } catch (IOException closedMeanwhile) {
                continue;
            }
            if (target.equals(RING)
                    || (!target.endsWith(".jar") && TESTED_FILE.matcher(target).matches())) {
                found.add("descriptor " + link.getName() + " " + target);
            }
        }
        return found;
    }
}
