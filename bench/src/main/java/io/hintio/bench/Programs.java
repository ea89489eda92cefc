package io.hintio.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Runs the peers and the command. Their errors go to this program's standard error. */
final class Programs {
    private Programs() {}

    static String output(List<String> words) throws IOException, InterruptedException {
        return finish(words, start(words));
    }

    static long nanosToFirstOutput(List<String> words) throws IOException, InterruptedException {
        long began = System.nanoTime();
        Process process = start(words);
        int first = process.getInputStream().read();
        long nanos = System.nanoTime() - began;
        finish(words, process);
        if (first < 0) {
            throw new IOException(String.join(" ", words) + " printed nothing");
        }
        return nanos;
    }

    private static Process start(List<String> words) throws IOException {
        Process process = new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        process.getOutputStream().close();
        return process;
    }

    private static String finish(List<String> words, Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(String.join(" ", words) + " exited with " + process.exitValue());
        }
        return output;
    }
}
