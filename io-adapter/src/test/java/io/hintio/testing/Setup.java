package io.hintio.testing;

import java.util.List;
import java.util.stream.Stream;

/** A storage and a driver that a test runs on. */
public record Setup(Storage storage, String driver) {
    /** The pairs that this JVM is to run: those on NFS inside the guest, and the rest outside. */
    public static Stream<Setup> of(List<Storage> storages, List<String> drivers) {
        String onlyDriver = System.getProperty("driver", "");
        return Storage.wanted()
                .filter(storage -> storages.contains(storage) && storage.isNfs() == NfsGuest.isInside())
                .flatMap(storage -> drivers.stream()
                        .filter(driver -> onlyDriver.isEmpty() || onlyDriver.equals(driver))
                        // The drivers differ only for a client that has a mount.
                        .limit(storage.isUnmounted(0) || storage.isUnmounted(1) ? 1 : drivers.size())
                        .map(driver -> new Setup(storage, driver)));
    }

    @Override
    public String toString() {
        return storage + " " + driver;
    }
}
