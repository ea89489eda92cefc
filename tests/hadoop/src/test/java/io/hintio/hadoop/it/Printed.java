package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;

/** A job's output, in which a fact is a line: a label and its fields, between tabs. */
record Printed(String text) {
    /** The fields of each line with this label. */
    List<List<String>> all(String label) {
        return text.lines()
                .filter(line -> line.startsWith(label + "\t"))
                .map(line -> Stream.of(line.split("\t")).skip(1).toList())
                .toList();
    }

    /** The fields of the only line with this label. */
    List<String> one(String label) {
        assertThat(all(label)).as("%s in %s", label, text).hasSize(1);
        return all(label).get(0);
    }
}
