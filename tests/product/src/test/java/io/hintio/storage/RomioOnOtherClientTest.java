package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS4;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.View;
import io.hintio.testing.Child;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Machine;
import io.hintio.testing.OnStorage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** hintio and ROMIO each read what the other wrote on another client. Each word of the file holds its own offset. */
class RomioOnOtherClientTest {
    private static final Path SOURCE = Path.of("../../bench/src/main/c/interleaved.c");
    private static final int BLOCK = 2048;
    private static final int FILE_BYTES = 1 << 20;

    @TempDir
    static Path scratch;

    @OnStorage(
            value = {CEPHFS, NFS4},
            inLongRun = NFS3,
            drivers = "uring")
    void romioReadsWhatAGroupWrote(Clients clients) {
        clients.onFile(
                "file", WRITE.and(CREATE), (client, file) -> file.writeAll(viewOf(client), wordsOf(viewOf(client))));

        assertSame(
                "the server's file",
                clients.stored("file"),
                wordsOf(View.contiguous(0, FILE_BYTES)).array());
        romio(clients.b().path("file"), "read");
    }

    @OnStorage(
            value = {CEPHFS, NFS4},
            inLongRun = NFS3,
            drivers = "uring")
    void aGroupReadsWhatRomioWrote(Clients clients) {
        romio(clients.b().path("file"), "write");

        clients.onFile("file", READ, (client, file) -> {
            ByteBuffer target = ByteBuffer.allocate(FILE_BYTES / 2);
            return file.readAll(viewOf(client), target)
                    .doOnNext(count -> assertSame(
                            "a rank's words",
                            target.array(),
                            wordsOf(viewOf(client)).array()));
        });
    }

    private static View viewOf(Client client) {
        return View.strided(client.rank() * BLOCK, BLOCK, 2 * BLOCK, FILE_BYTES / (2 * BLOCK));
    }

    private static ByteBuffer wordsOf(View view) {
        ByteBuffer words = ByteBuffer.allocate((int) view.size()).order(ByteOrder.LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            words.putLong(view.fileOffset(words.position()));
        }
        return words.flip();
    }

    /** Two ranks of MPICH, which check every word that they read. */
    private static void romio(Path file, String direction) {
        List<String> command = new ArrayList<>(Machine.requireMpich(2));
        Machine.requireProgram("mpicc.mpich");
        Path program = scratch.resolve("interleaved");
        if (!Files.exists(program)) {
            Child.of("mpicc.mpich", "-o", program.toString(), SOURCE.toString())
                    .run()
                    .succeeded();
        }
        command.addAll(List.of(
                program.toString(),
                file.toString(),
                direction,
                "collective",
                Integer.toString(BLOCK),
                Integer.toString(FILE_BYTES >> 20)));

        assertThat(Child.of(command).run().succeeded().out()).containsOnlyOnce(" MiB/s\n");
    }
}
