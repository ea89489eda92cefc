package io.hintio.hadoop.it.jobs;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines in which jobs report to tests. */
final class Facts {
    private Facts() {}

    static String line(String label, Object... fields) {
        return Stream.of(fields).map(String::valueOf).collect(Collectors.joining("\t", label + "\t", ""));
    }

    static void print(String label, Object... fields) {
        System.out.println(line(label, fields));
    }
}
