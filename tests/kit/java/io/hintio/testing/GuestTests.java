package io.hintio.testing;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * The program inside a {@link Guest}. Its arguments are a log and the test classes. The log gets a line for each
 * result, which starts with the status, and below it the failure, indented by a tab.
 */
final class GuestTests implements TestExecutionListener {
    private final PrintStream log;
    private TestPlan plan;
    private long started;

    private GuestTests(PrintStream log) {
        this.log = log;
    }

    public static void main(String[] args) throws IOException {
        try (PrintStream log = new PrintStream(new FileOutputStream(args[0]), true, StandardCharsets.UTF_8)) {
            List<? extends DiscoverySelector> classes =
                    Stream.of(args).skip(1).map(DiscoverySelectors::selectClass).toList();
            LauncherFactory.create().execute(request(classes), new GuestTests(log));
        }
        // A failed test may have left threads.
        System.exit(0);
    }

    /** The tagged tests, or those of them that {@code -Dguest.test} lists, each as Class or Class#method. */
    static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
        String wanted = System.getProperty("guest.test", "*");
        Pattern pattern = Pattern.compile(".*[.$](" + wanted.replace("*", ".*").replace(',', '|') + ")(#.*)?");
        PostDiscoveryFilter named = test -> FilterResult.includedIf(matches(test, pattern));
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .filters(EngineFilter.includeEngines("junit-jupiter"), TagFilter.includeTags(OnStorage.TAG), named)
                .configurationParameter(
                        "junit.jupiter.execution.timeout.default",
                        Effort.of(1, 5) * Eventually.PATIENCE.toSeconds() + " s")
                .build();
    }

    private static boolean matches(TestDescriptor test, Pattern pattern) {
        return test.getSource().orElse(null) instanceof MethodSource method
                && pattern.matcher(method.getClassName() + "#" + method.getMethodName())
                        .matches();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan testPlan) {
        plan = testPlan;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        started = System.nanoTime();
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        note("SKIPPED " + nameOf(test), reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest() || result.getThrowable().isPresent()) {
            StringWriter trace = new StringWriter();
            result.getThrowable().ifPresent(failure -> failure.printStackTrace(new PrintWriter(trace)));
            long millis = (System.nanoTime() - started) / 1_000_000;
            note(result.getStatus() + " " + nameOf(test) + " (" + millis + " ms)", trace.toString());
        }
    }

    private void note(String headline, String detail) {
        StringBuilder entry = new StringBuilder(headline.replaceAll("\\s+", " "));
        detail.lines()
                .filter(line -> !line.matches("\\s+at (org\\.junit|java\\.base|reactor|io\\.netty).*"))
                .forEach(line -> entry.append("\n\t").append(line));
        log.println(entry);
    }

    private String nameOf(TestIdentifier test) {
        String own = test.getDisplayName().replaceAll("\\(.*\\)$", "");
        return plan.getParent(test)
                .filter(parent -> parent.getParentId().isPresent())
                .map(parent -> nameOf(parent) + " > " + own)
                .orElse(own);
    }
}
