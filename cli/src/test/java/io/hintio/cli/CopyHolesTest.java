package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyHolesTest {
    private static final String PUT =
            "put() { head -c $2 /dev/urandom | dd of=s bs=64K oflag=seek_bytes seek=$1 conv=notrunc status=none; }\n";

    @TempDir
    Path directory;

    private String shell(String script) {
        return Shell.run(directory, PUT + script).succeeded().out();
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring,posix,nio", "nio"})
    void keepsHolesAtTheStartBetweenDataAndAtTheEnd(String drivers) {
        String kib = shell("put 1000001 70000; put 9000000 1; put 70000000 5000; truncate -s 80000003 s\n"
                + "HINTIO_DRIVERS=" + drivers + " hintio copy s t; cmp s t; du -k t | cut -f1");
        assertThat(Long.parseLong(kib.strip())).isLessThan(200);
    }

    @Test
    void aTerabyteOfHolesIsNotRead() {
        shell("put 500G 4096; truncate -s 1T s");
        Cli.run("copy", directory.resolve("s"), directory.resolve("t")).succeeded();
        assertThat(shell("cmp -i 500G -n 8192 s t; stat -c %s t")).isEqualTo((1L << 40) + "\n");
    }

    @Test
    void dataBetweenWrittenZerosArrives() {
        shell("head -c 6000000 /dev/zero > s; put 0 300000; put 2000000 9; put 5999000 1001");
        Cli.run("copy", directory.resolve("s"), directory.resolve("t"), "--hint", "ind_rd_buffer_size=100000")
                .succeeded();
        assertThat(directory.resolve("t")).hasSameBinaryContentAs(directory.resolve("s"));
    }

    @Test
    void aDenseFileOfSeveralWindowsArrives() {
        shell("put 0 40000001");
        Cli.run("copy", directory.resolve("s"), directory.resolve("t")).succeeded();
        assertThat(shell("cmp s t && echo same")).isEqualTo("same\n");
    }

    @Test
    void aPipeGetsTheZeros() {
        assertThat(shell("put 500000 10; truncate -s 1M s; mkfifo p; cmp s p & hintio copy s p; wait $! && echo same"))
                .isEqualTo("same\n");
    }
}
