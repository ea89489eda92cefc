package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import java.util.EnumSet;
import java.util.Set;

/** The C library's blocking calls. A loop makes the reads that the page cache can answer. */
public final class PosixDriver implements Driver {
    /** For the ServiceLoader. */
    public PosixDriver() {}

    @Override
    public String name() {
        return "posix";
    }

    @Override
    public int priority() {
        return 50;
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.complementOf(EnumSet.of(Capability.ASYNCHRONOUS));
    }

    @Override
    public Backend start(DriverContext context) throws UnavailableException {
        Linux.require();
        return new PosixBackend(context);
    }
}
