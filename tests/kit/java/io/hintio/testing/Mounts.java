package io.hintio.testing;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The file systems that tests have mounted, so that an interrupted run leaves none behind. */
final class Mounts {
    private static final Map<Path, Child> UNMOUNTERS = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> UNMOUNTERS.keySet().forEach(Mounts::remove)));
    }

    private Mounts() {}

    static void add(Path mountPoint, String... unmountCommand) {
        UNMOUNTERS.put(
                mountPoint,
                Child.of(Stream.concat(Stream.of(unmountCommand), Stream.of(mountPoint.toString()))
                        .toList()));
    }

    static void remove(Path mountPoint) {
        Child unmounter = UNMOUNTERS.remove(mountPoint);
        if (unmounter != null) {
            unmounter.run().succeeded();
        }
    }
}
