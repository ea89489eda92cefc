package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.DeltaJob;
import io.hintio.testing.CephFs;
import io.hintio.testing.Effort;
import io.hintio.testing.SharedDirectory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two writers of one Delta table, on two clients of a real CephFS. */
class DeltaIT {
    static List<Host> hosts() {
        return Effort.LONG ? List.of(Host.DELTA_3_3, Host.DELTA_4_0) : List.of(Host.DELTA_4_0);
    }

    @ParameterizedTest
    @MethodSource("hosts")
    void everyAppendOfTwoSparkWritersIsInTheTable(Host host) {
        SharedDirectory table = CephFs.directory();
        int rounds = Effort.of(2, 12);

        Printed printed = SparkApp.shared(host, Setup.BUNDLE, SparkApp.LOCAL)
                .run(DeltaJob.class, rounds, table.a(), table.b(), table.truth());

        assertThat(printed.all("row"))
                .extracting(row -> Integer.parseInt(row.get(0)))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 2 * rounds).boxed().toList());
        assertThat(table.truth().resolve("_delta_log").resolve("%020d.json".formatted(2 * rounds)))
                .exists();
        assertThat(printed.all("renames"))
                .filteredOn(
                        mount -> table.a().startsWith(mount.get(0)) || table.b().startsWith(mount.get(0)))
                .filteredOn(mount -> Long.parseLong(mount.get(1)) >= rounds)
                .as("the clients whose commits hintio made")
                .hasSize(2);
    }
}
