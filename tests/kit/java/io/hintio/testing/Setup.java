package io.hintio.testing;

import java.util.List;
import java.util.stream.Stream;

/** A storage and a driver that a test runs on. */
public record Setup(Storage storage, String driver) {
    /** The pairs that this JVM is to run: a guest's inside that guest, and the rest outside. */
    public static Stream<Setup> of(List<Storage> storages, List<String> drivers) {
        String onlyDriver = System.getProperty("driver", "");
        return Storage.wanted()
                .filter(storage -> storages.contains(storage) && storage.guest().equals(Guest.current()))
                .flatMap(storage -> drivers.stream()
                        .filter(driver -> onlyDriver.isEmpty() || onlyDriver.equals(driver))
                        .filter(driver -> !isRepetition(storage, driver, drivers) || driver.equals(onlyDriver))
                        // The drivers differ only for a client that has a mount.
                        .limit(storage.isUnmounted(0) || storage.isUnmounted(1) ? 1 : drivers.size())
                        .map(driver -> new Setup(storage, driver)));
    }

    /** On shared storage uring makes the calls that posix makes. NFS and ceph-fuse show that, so the others spare it. */
    private static boolean isRepetition(Storage storage, String driver, List<String> drivers) {
        return storage.guest().isPresent() && !storage.isNfs() && driver.equals("posix") && drivers.contains("uring");
    }

    @Override
    public String toString() {
        return storage + " " + driver;
    }
}
