package io.hintio.groups.transfers;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.testing.CephFs;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SharedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which ranks of one host aggregate when they reach a real CephFS through mount a or mount b. */
class CephAggregatorsTest {
    private static final int BYTES = 12_000_000;

    @ParameterizedTest
    @CsvSource({
        "aaaa, cb_nodes, 0, 0",
        "aabb, cb_nodes, 0, 0 2",
        "baab, cb_nodes, 0, 0 1",
        "aabb, cb_nodes, 1, 0",
        "aabb, cb_config_list, *:1, 0",
        "aabb, cb_config_list, node:3, 0 1 2"
    })
    void eachMountHasAnAggregatorUnlessHintsSayOtherwise(String mounts, String hint, String value, String aggregators)
            throws IOException {
        SharedDirectory directory = CephFs.directory();
        IntFunction<Path> paths = rank -> (mounts.charAt(rank) == 'a' ? directory.a() : directory.b()).resolve("data");
        int ranks = mounts.length();
        IntFunction<View> views = Job.interleaved(ranks, 1000, BYTES / 1000 / ranks);

        try (Job job = new Job(Job.driver("posix"))) {
            job.hostOf = rank -> "node";
            List<String> reported = job.run(
                    ranks,
                    paths,
                    WRITE.and(CREATE),
                    Info.of(hint, value),
                    (rank, file) -> file.writeAll(
                                    views.apply(rank), Fixtures.direct(Job.bytesOf(rank, views.apply(rank))))
                            .map(count -> file.hints()
                                    .get("romio_aggregator_list")
                                    .orElseThrow()
                                    .value()));

            assertThat(reported).containsOnly(aggregators);
        }
        assertThat(Files.readAllBytes(paths.apply(0))).isEqualTo(Job.written(new byte[BYTES], ranks, views));
    }
}
