package io.hintio.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The CephFS that {@code bench/run} starts where it can.
 *
 * @param root the checkout
 * @param home the servers' directory
 */
record CephCluster(Path root, Path home) {
    boolean isRunning() {
        return Files.exists(home.resolve("running"));
    }

    Path configuration() {
        return home.resolve("ceph.conf");
    }

    /** Starts a new ceph-fuse client. */
    void mount(Path place) throws IOException, InterruptedException {
        Path script = root.resolve("tests/kit/resources/io/hintio/testing/cephfs");
        Programs.output(List.of("bash", script.toString(), "mount", home.toString(), place.toString()));
    }

    interface OnMount<T> {
        T run(Path mount) throws Exception;
    }

    /** Runs the work on a new client, and unmounts it afterwards. */
    <T> T onNewMount(OnMount<T> work) throws Exception {
        Path place = Files.createTempDirectory(home.resolve("..").normalize(), "cephfs");
        mount(place);
        try {
            return work.run(place);
        } finally {
            TreeTrials.unmount(place);
        }
    }
}
