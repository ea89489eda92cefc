package io.hintio.groups.cluster;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import reactor.core.publisher.Mono;

/**
 * What each rank runs in {@link ClusterTest}. The first argument is {@code tcp} or {@code mpi}, or {@code endless} to go
 * on over TCP until the group breaks. The second lists each host's own mount of one directory.
 */
final class ClusterProgram {
    static final int RANKS = 4;
    static final int BLOCK_BYTES = 1000;
    static final byte[] CONTENT = Fixtures.randomBytes(RANKS * BLOCK_BYTES * 1000, 1);

    private ClusterProgram() {}

    public static void main(String[] arguments) throws IOException {
        String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        Path mount = Path.of(arguments[1].split(",", -1)[Hosts.number(host)]);
        String file = mount.resolve("f").toString();
        Settings settings = Settings.fromEnvironment()
                .with("HINTIO_RENDEZVOUS", arguments[0].equals("mpi") ? "" : mount + "/meeting");
        try (Group group = Group.world(settings);
                HintIO io = HintIO.create()) {
            int rank = group.rank();
            int next = (rank + 1) % RANKS;
            ByteBuffer read = ByteBuffer.allocateDirect(CONTENT.length / RANKS);
            io.withFile(group, file, WRITE.and(REPLACE), out -> out.writeAll(view(rank), share(rank)))
                    .then(io.withFile(group, file, READ, in -> in.readAll(view(next), read)))
                    .block();
            say(rank + " of " + group.hosts() + " read its neighbour's bytes: "
                    + read.flip().equals(share(next)));
            if (arguments[0].equals("endless")) {
                replaceUntilBroken(group, io, file);
            }
        }
    }

    private static void replaceUntilBroken(Group group, HintIO io, String file) {
        ByteBuffer zeros = ByteBuffer.allocateDirect(CONTENT.length / RANKS);
        try {
            io.withFile(
                            group,
                            file,
                            WRITE.and(REPLACE),
                            out -> Mono.defer(() -> out.writeAll(view(group.rank()), zeros.clear()))
                                    .doOnNext(count -> say("wrote again"))
                                    .repeat()
                                    .then())
                    .block();
        } catch (HintIOException failure) {
            say(failure.errorClass() + " " + failure.getMessage());
        }
    }

    private static View view(int rank) {
        return View.strided((long) rank * BLOCK_BYTES, BLOCK_BYTES, RANKS * BLOCK_BYTES);
    }

    private static ByteBuffer share(int rank) {
        ByteBuffer share = ByteBuffer.allocate(CONTENT.length / RANKS);
        for (int at = rank * BLOCK_BYTES; at < CONTENT.length; at += RANKS * BLOCK_BYTES) {
            share.put(CONTENT, at, BLOCK_BYTES);
        }
        return share.flip();
    }

    private static void say(String line) {
        System.out.print(line + "\n");
    }
}
