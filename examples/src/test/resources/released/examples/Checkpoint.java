package examples;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import java.nio.ByteBuffer;
import java.util.Random;

/**
 * Each rank saves its state on its own node, with a copy on the partner node, or loads it back. Run it under
 * {@code mpiexec} with the argument {@code save} or {@code load}; docs/devices.md describes the maps that it needs.
 */
public class Checkpoint {
    private static final Info PARTNER_COPY = Info.of("hintio_partner_copy", "enable");

    public static void main(String[] args) {
        try (Group world = Group.world();
                HintIO io = HintIO.create()) {
            String name = "local:ckpt/" + world.rank();
            ByteBuffer state = stateOf(world.rank());
            if (args[0].equals("save")) {
                io.withFile(world, name, Mode.WRITE.and(Mode.REPLACE), PARTNER_COPY, file -> file.write(0, state))
                        .block();
            } else {
                ByteBuffer loaded = ByteBuffer.allocate(state.remaining());
                io.withFile(world, name, Mode.READ, PARTNER_COPY, file -> file.readFully(0, loaded))
                        .block();
                System.out.println(name + (loaded.flip().equals(state) ? " is as it was saved" : " differs"));
            }
        }
    }

    private static ByteBuffer stateOf(int rank) {
        byte[] state = new byte[5_000_000];
        new Random(rank).nextBytes(state);
        return ByteBuffer.wrap(state);
    }
}
