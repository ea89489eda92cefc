package io.hintio.bench.jmh;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Reading one block of every stride of a 64 MiB file. An operation is one pass, from open to close. */
@State(Scope.Benchmark)
public class StridedRead {
    private static final long FILE_BYTES = 64 << 20;
    private static final int BLOCK = 4096;

    @Param({"8192", "2097152"})
    public int stride;

    @Param({"automatic", "enable", "disable"})
    public String sieving = "";

    private String path = "";
    private ByteBuffer target = ByteBuffer.allocate(0);

    @Setup
    public void prepare() throws IOException {
        path = DataFiles.cached(DataFiles.directory().resolve("strided.dat"), FILE_BYTES)
                .toString();
        target = DataFiles.aligned((int) (FILE_BYTES / stride * BLOCK));
    }

    @Benchmark
    public void hintio(Library library) {
        View view = View.strided(0, BLOCK, stride, FILE_BYTES / stride);
        library.io()
                .withFile(path, Mode.READ, Info.of("romio_ds_read", sieving), file -> file.read(view, target.clear()))
                .block();
        if (target.hasRemaining()) {
            throw new IllegalStateException(target.remaining() + " bytes were not read");
        }
    }
}
