package io.hintio.storage;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hintio.testing.Guest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The runs in a guest of every test on real storage. The classes themselves make only their runs on ceph-fuse. */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class GuestsTest {
    @TempDir
    Path scratch;

    /** A guest uses one processor, and NFS takes as long as the others together. So two run at a time. */
    @TestFactory
    Stream<DynamicContainer> everyGuest() {
        CompletableFuture<DynamicContainer> nfs = CompletableFuture.supplyAsync(() -> run(Guest.NFS));
        List<DynamicContainer> others = Stream.of(Guest.values())
                .filter(guest -> guest != Guest.NFS)
                .map(this::run)
                .toList();
        return Stream.concat(Stream.of(nfs.join()), others.stream());
    }

    /** A guest that fails to run, or is skipped, does not keep the others from running. */
    private DynamicContainer run(Guest guest) {
        String name = guest.name().toLowerCase(Locale.ROOT).replace('_', '-');
        try {
            Path own = Files.createDirectory(scratch.resolve(name));
            return dynamicContainer(name, guest.run(own, Path.of("target", name + "-guest.log")));
        } catch (IOException | RuntimeException | AssertionError stopped) {
            return dynamicContainer(name, List.of(dynamicTest("the guest runs", () -> {
                throw stopped;
            })));
        }
    }
}
