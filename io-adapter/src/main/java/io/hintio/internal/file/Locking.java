package io.hintio.internal.file;

import io.hintio.internal.mount.StartedDriver;
import io.hintio.spi.Capability;

/**
 * What byte-range locks are worth on one file.
 *
 * @param offered whether they can be taken at all. Even one that excludes only this host makes an NFS client flush and
 *     drop its cache.
 * @param obstacle why they do not exclude writers on other hosts; empty if they do
 */
public record Locking(boolean offered, String obstacle) {
    private static final Locking ALL_HOSTS = new Locking(true, "");

    /** {@code localLocks} is why the locks of some rank's mount exclude only its own host, or empty. */
    public static Locking of(StartedDriver driver, String localLocks) {
        if (!driver.capabilities().contains(Capability.RANGE_LOCKS)) {
            return none("the " + driver.name() + " driver has no byte-range locks");
        }
        return localLocks.isEmpty()
                ? ALL_HOSTS
                : new Locking(true, "byte-range locks exclude only one host, since " + localLocks);
    }

    public static Locking none(String why) {
        return new Locking(false, why);
    }

    public boolean excludesAllHosts() {
        return obstacle.isEmpty();
    }

    /** For the report of the hints. */
    public String describe() {
        return excludesAllHosts() ? "all hosts" : (offered ? "this host only: " : "none: ") + obstacle;
    }
}
