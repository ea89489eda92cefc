package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Setting;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Serves the names that start with {@code cephfs:}. The library is loaded, and the cluster reached, at first use. */
public final class CephFsDriver implements Driver {
    static final String NAME = "cephfs";

    static final Setting<String> USER =
            Setting.text("USER", "The Ceph user, with or without client. in front. By default CEPH_ARGS's, or admin.");
    static final Setting<String> FS =
            Setting.text("FS", "The name of the Ceph file system. By default client_fs, or the cluster's default.");
    static final Setting<String> ROOT =
            Setting.text("ROOT", "The directory that cephfs:/ stands for. By default client_mountpoint, or the top.");
    static final Setting<Duration> CONNECT_TIMEOUT = Setting.duration(
            "CONNECT_TIMEOUT",
            Duration.ofSeconds(30),
            "How long connecting to Ceph, and leaving it at close, may take; 0 is for ever.");

    /** For the ServiceLoader. */
    public CephFsDriver() {}

    @Override
    public String name() {
        return NAME;
    }

    /** No other driver serves its names, so it never competes. */
    @Override
    public int priority() {
        return 0;
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(USER, FS, ROOT, CONNECT_TIMEOUT);
    }

    /**
     * The library's direct writes leave old bytes in its own cache, and its {@code fallocate} reserves nothing, so
     * neither is offered.
     */
    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.RANGE_LOCKS);
    }

    @Override
    public Backend start(DriverContext context) {
        return new CephFsBackend(new Connection(context.settings()));
    }
}
