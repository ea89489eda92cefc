package io.hintio.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A program that a test runs, with a deadline and captured output. The variables that steer hintio are not inherited,
 * so a developer's own settings cannot change a result.
 */
public final class Child {
    private static final List<String> NOT_INHERITED = List.of(
            "HINTIO_", "CEPH_", "ROMIO_", "MPICH_MPIIO_", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private final ProcessBuilder builder;
    private Duration deadline = Duration.ofMinutes(2);

    private Child(List<String> command) {
        builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> NOT_INHERITED.stream().anyMatch(name::startsWith));
    }

    public static Child of(String... command) {
        return of(List.of(command));
    }

    public static Child of(List<String> command) {
        return new Child(List.copyOf(command));
    }

    public Child env(String name, String value) {
        return env(Map.of(name, value));
    }

    public Child env(Map<String, String> variables) {
        builder.environment().putAll(variables);
        return this;
    }

    public Child directory(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** How long each wait may take before the program is killed and the test fails. Two minutes unless set. */
    public Child deadline(Duration deadline) {
        this.deadline = deadline;
        return this;
    }

    /** Runs the program to its end, with an empty standard input. */
    public Result run() {
        try (Running running = start()) {
            return running.await();
        }
    }

    public Running start() {
        try {
            return new Running(builder, deadline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How a program ended. A signal gives 128 plus its number. */
    public record Result(int exitCode, String out, String err) {
        /** This result; fails the test, showing all output, unless the exit code is 0. */
        public Result succeeded() {
            if (exitCode != 0) {
                throw new AssertionError("the program failed: " + this);
            }
            return this;
        }
    }

    /** A started program. Closing it kills whatever is left of it. */
    public static final class Running implements AutoCloseable {
        private final Path out = Files.createTempFile("hintio-child", ".out");
        private final Path err = Files.createTempFile("hintio-child", ".err");
        private final List<String> command;
        private final Duration deadline;
        private final Process process;

        private Running(ProcessBuilder builder, Duration deadline) throws IOException {
            this.command = builder.command();
            this.deadline = deadline;
            this.process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
        }

        public long pid() {
            return process.pid();
        }

        public OutputStream stdin() {
            return process.getOutputStream();
        }

        /** Standard output so far. */
        public String out() {
            return text(out);
        }

        /** Standard error so far. */
        public String err() {
            return text(err);
        }

        /** Waits until standard output contains the text. */
        public Running awaitOutput(String text) {
            long end = System.nanoTime() + deadline.toNanos();
            while (true) {
                boolean mayPrintMore = process.isAlive() && System.nanoTime() < end;
                if (out().contains(text)) {
                    return this;
                }
                if (!mayPrintMore) {
                    throw failure("never printed " + text);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
            }
        }

        /** Ends standard input and waits for the exit. */
        public Result await() {
            try {
                stdin().close();
                if (!process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
                    throw failure("did not end within " + deadline);
                }
                return new Result(process.exitValue(), out(), err());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw failure("was still running when the test was interrupted");
            }
        }

        /** Sends SIGTERM and waits for the exit. */
        public Result terminate() {
            process.toHandle().destroy();
            return await();
        }

        /** Sends SIGKILL to the program and to its descendants, such as a launcher's ranks, and waits for the exit. */
        public Result kill() {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            return new Result(process.onExit().join().exitValue(), out(), err());
        }

        @Override
        public void close() {
            if (process.isAlive()) {
                kill();
            }
            try {
                Files.deleteIfExists(out);
                Files.deleteIfExists(err);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private AssertionError failure(String what) {
            return new AssertionError(String.join(" ", command) + " " + what + ": " + kill());
        }

        private static String text(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
