package io.hintio.storage;

import io.hintio.testing.NfsGuest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The NFS runs of every test on real storage. The classes themselves make only their CephFS runs. */
class NfsTest {
    @TestFactory
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    Stream<DynamicTest> inTheGuest(@TempDir Path scratch) throws IOException {
        return NfsGuest.run(scratch, Path.of("target", "nfs-guest.log"));
    }
}
