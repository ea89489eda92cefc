package io.hintio.storage;

import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.CEPHFS_CACHED;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_NOLOCK;
import static io.hintio.testing.Storage.NFS4;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Effort;
import io.hintio.testing.MountedDriverContract;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Setup;
import io.hintio.testing.SharedDirectory;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The drivers' contract, on one client of each server. */
@Tag(OnStorage.TAG)
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("setups")
class StorageContractTest extends MountedDriverContract {
    /** A larger file is a sparse one, which would take minutes to read. */
    private static final long MOST_BYTES_COMPARED = 64 << 20;

    @Parameter
    Setup setup;

    private SharedDirectory shared;

    static Stream<Setup> setups() {
        List<Storage> storages = Effort.LONG
                ? List.of(CEPHFS, CEPHFS_CACHED, NFS4, NFS3, NFS3_NOLOCK, NFS4_NOCTO)
                : List.of(CEPHFS, NFS4);
        return Setup.of(storages, List.of("uring", "posix", "nio"));
    }

    @Override
    protected String driver() {
        return setup.driver();
    }

    @Override
    protected Path place(Path temporary) {
        shared = setup.storage().directory();
        return shared.a();
    }

    @AfterEach
    void theServerHoldsWhatTheClientSees() throws IOException {
        if (io == null) {
            return;
        }
        io.close();
        for (String name : names()) {
            Path seen = shared.a().resolve(name);
            if (Files.isRegularFile(seen, NOFOLLOW_LINKS)) {
                Path stored = shared.truth().resolve(name);
                assertThat(stored).hasSize(Files.size(seen));
                if (Files.size(seen) <= MOST_BYTES_COMPARED) {
                    assertThat(Files.readAllBytes(stored)).isEqualTo(content(name));
                }
                // The servers keep their files in memory.
                Files.delete(seen);
            }
        }
    }
}
