package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/** Hadoop's {@code append}, from two clients of one server. */
class AppendersTest {
    @OnStorage(value = Storage.CEPHFS_CACHED, inLongRun = Storage.CEPHFS, drivers = "uring")
    void appendersKeepEachOthersRecords(Clients clients) throws IOException {
        Files.createFile(clients.truth("log"));

        try (FSDataOutputStream a = append(clients.a());
                FSDataOutputStream b = append(clients.b())) {
            for (int round = 0; round < 5; round++) {
                a.write('a');
                a.hflush();
                b.write('b');
                b.hflush();
            }
        }

        assertThat(Files.readString(clients.truth("log"))).isEqualTo("ab".repeat(5));
    }

    private static FSDataOutputStream append(Client client) throws IOException {
        return FileSystemFixture.initialized(new HintFileSystem(client.io()), new Configuration(false))
                .append(new Path(client.path("log").toString()));
    }
}
