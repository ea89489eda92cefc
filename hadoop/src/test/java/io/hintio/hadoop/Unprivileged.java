package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import io.hintio.testing.Machine;

/** While it is open, this thread obeys file permissions even if the tests run as root. */
final class Unprivileged implements AutoCloseable {
    private static final int CAPABILITY_VERSION_3 = 0x20080522;
    private static final int DAC_OVERRIDE_AND_READ_SEARCH = 0b110;

    private final int[] header = {CAPABILITY_VERSION_3, 0};
    private final int[] before = new int[6];
    private final Capabilities libc;

    interface Capabilities extends Library {
        int capget(int[] header, int[] data);

        int capset(int[] header, int[] data);
    }

    Unprivileged() {
        Machine.requireLinux();
        libc = Native.load(Platform.C_LIBRARY_NAME, Capabilities.class);
        assertThat(libc.capget(header, before)).isZero();
        int[] without = before.clone();
        without[0] &= ~DAC_OVERRIDE_AND_READ_SEARCH;
        assertThat(libc.capset(header, without)).isZero();
    }

    @Override
    public void close() {
        assertThat(libc.capset(header, before)).isZero();
    }
}
