package io.hintio.bench.jmh;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.vertx.core.file.OpenOptions;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Opening a file and closing it, 32 at a time from one loop. An operation is one open and its close. */
@State(Scope.Benchmark)
@OperationsPerInvocation(Lanes.CALLS)
public class OpenClose {
    private static final String HINT_FILE = """
            # A site's file of twenty lines.
            cb_buffer_size 16777216
            cb_config_list *:2
            cb_nodes 8
            romio_cb_read enable
            romio_cb_write enable
            romio_ds_read automatic
            romio_ds_write disable
            romio_no_indep_rw false
            ind_rd_buffer_size 1048576
            ind_wr_buffer_size 1048576
            striping_unit 1048576
            striping_factor 4
            romio_lustre_co_ratio 2
            romio_min_fdomain_size 1048576
            file_perm 0640
            *.h5 striping_factor 48
            *.nc cb_buffer_size 33554432
            /scratch/* ind_wr_buffer_size 4194304
            *.dat ind_rd_buffer_size 2097152
            """;

    private String path = "";

    @Setup
    public void prepare() throws IOException {
        path = DataFiles.cached(DataFiles.directory().resolve("small.dat"), 1 << 20)
                .toString();
    }

    @Benchmark
    public void hintio(Hinted hinted) {
        HintIO io = requireNonNull(hinted.io);
        Lanes.run(
                task -> io.hints(path, Info.empty()).subscribe(onLoop -> task.run()),
                lane -> io.open(path, Mode.READ).flatMap(ParallelFile::close).subscribe(null, lane::fail, lane::next));
    }

    @Benchmark
    public void vertx(Peer peer) {
        OpenOptions readOnly = new OpenOptions().setWrite(false).setCreate(false);
        Lanes.run(
                peer::onLoop,
                lane -> peer.whenEnded(
                        peer.vertx.fileSystem().open(path, readOnly).compose(file -> file.close()),
                        lane,
                        closed -> lane.next()));
    }

    /**
     * Makes the two system calls and little else, which shows the least that an open and a close cost on one thread.
     */
    @Benchmark
    public void fileChannel() throws IOException {
        for (int call = 0; call < Lanes.CALLS; call++) {
            FileChannel.open(Path.of(path)).close();
        }
    }

    /** A {@link HintIO} under the hint file. */
    @State(Scope.Benchmark)
    public static class Hinted {
        private @Nullable HintIO io;

        @Setup
        public void start() throws IOException {
            Path hints = Files.writeString(DataFiles.directory().resolve("site.hints"), HINT_FILE);
            io = HintIO.builder()
                    .settings(Settings.of(Map.of("ROMIO_HINTS", hints.toString())))
                    .build();
        }

        @TearDown
        public void stop() {
            requireNonNull(io).close();
        }
    }
}
