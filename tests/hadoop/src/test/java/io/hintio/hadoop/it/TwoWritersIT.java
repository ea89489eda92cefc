package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.jobs.TwoWritersJob;
import io.hintio.testing.CephFs;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Guest;
import io.hintio.testing.SharedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's HadoopCatalog and Delta's log, with two writers on two clients of a real server. */
class TwoWritersIT {
    private static final int ROUNDS = Effort.of(10, 200);

    @TempDir
    Path settings;

    @Test
    void onCephFsNoCommitIsLost() {
        assertNothingIsLost(onCephFs(hadoop()));
    }

    @Test
    void onNfsNoCommitIsLost(@TempDir Path scratch) {
        List<String> guest = new ArrayList<>(Guest.NFS.launcher(scratch));
        guest.addAll(List.of("-m", "a", "vers=4.2", "-m", "b", "vers=4.2"));
        ChildJvm job =
                job(hadoop()).options("-Xmx512m", "-Djava.io.tmpdir=/run").launcher(guest);

        assertNothingIsLost(run(job, "/run/nfs/a", "/run/nfs/b", "/run/export"));
    }

    /** Shows that the race is close enough to find the fault, and that a site's own choice of class is kept. */
    @Test
    void theSameRaceLosesCommitsOnHadoopsOwnClasses() throws IOException {
        Hadoop hadoop = hadoop();
        Files.writeString(settings.resolve("core-site.xml"), """
                <configuration>
                  <property><name>fs.file.impl</name><value>org.apache.hadoop.fs.RawLocalFileSystem</value></property>
                  <property>
                    <name>fs.AbstractFileSystem.file.impl</name><value>org.apache.hadoop.fs.local.RawLocalFs</value>
                  </property>
                </configuration>
                """);

        Printed printed = onCephFs(hadoop);

        assertThat(printed.all("iceberg has"))
                .hasSizeLessThan(printed.all("iceberg acknowledged").size());
        assertThat(printed.all("delta has"))
                .hasSizeLessThan(printed.all("delta acknowledged").size());
    }

    private static void assertNothingIsLost(Printed printed) {
        assertThat(printed.all("iceberg has"))
                .hasSize(2 * ROUNDS)
                .containsExactlyInAnyOrderElementsOf(printed.all("iceberg acknowledged"));
        assertThat(printed.all("delta has"))
                .hasSize(ROUNDS)
                .containsExactlyInAnyOrderElementsOf(printed.all("delta acknowledged"));
    }

    private Hadoop hadoop() {
        return new Hadoop(Host.TABLE_FORMATS, settings);
    }

    private static ChildJvm job(Hadoop hadoop) {
        return hadoop.java(TwoWritersJob.class.getName());
    }

    private static Printed onCephFs(Hadoop hadoop) {
        SharedDirectory directory = CephFs.directory();
        return run(job(hadoop), directory.a(), directory.b(), directory.truth());
    }

    private static Printed run(ChildJvm job, Object a, Object b, Object truth) {
        return new Printed(job.args(ROUNDS, a, b, truth)
                .env("GUEST_SECONDS", "900")
                .deadline(Duration.ofMinutes(16))
                .run()
                .succeeded()
                .out());
    }
}
