package io.hintio.internal.file;

import io.hintio.internal.mount.StartedDriver;
import io.hintio.spi.Capability;

/**
 * Says whether one file has byte-range locks, and whether they exclude other hosts.
 *
 * @param offered whether locks can be taken at all. Even a lock that excludes only this host is useful, because it
 *     makes an NFS client flush and drop its cache.
 * @param obstacle why they do not exclude writers on other hosts; empty if they do
 */
public record Locking(boolean offered, String obstacle) {
    private static final Locking ALL_HOSTS = new Locking(true, "");

    /**
     * If some rank's mount has locks that are not trusted to exclude everyone, {@code localLocks} says why. Otherwise it is
     * empty.
     */
    public static Locking of(StartedDriver driver, String localLocks) {
        if (!driver.capabilities().contains(Capability.RANGE_LOCKS)) {
            return none("the " + driver.name() + " driver has no byte-range locks");
        }
        return localLocks.isEmpty()
                ? ALL_HOSTS
                : new Locking(true, "byte-range locks may not exclude everyone, since " + localLocks);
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
