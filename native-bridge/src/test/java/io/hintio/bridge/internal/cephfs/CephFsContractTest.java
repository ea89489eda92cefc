package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Settings;
import io.hintio.testing.CephFs;
import io.hintio.testing.DriverContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;

/** The drivers' contract without a mount. A ceph-fuse client prepares the files and checks them. */
class CephFsContractTest extends DriverContract {
    @Override
    protected String driver() {
        return "cephfs";
    }

    @Override
    protected Settings settings() {
        return super.settings().with("CEPH_CONF", CephFs.sharedConfiguration());
    }

    @Override
    protected Path place(Path temporary) {
        return CephFs.directory().truth();
    }

    @Override
    protected Path nameOf(Path place) {
        return CephFs.withoutMount(place);
    }

    /** The servers keep their files in memory. */
    @AfterEach
    void deleteFiles() throws IOException {
        if (io != null) {
            for (String name : names()) {
                if (!Files.isDirectory(seen(name))) {
                    Files.delete(seen(name));
                }
            }
        }
    }
}
