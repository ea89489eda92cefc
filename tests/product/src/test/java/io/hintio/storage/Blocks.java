package io.hintio.storage;

import io.hintio.core.View;
import io.hintio.testing.Client;
import io.hintio.testing.Effort;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A file whose blocks belong to two ranks in turn. They are smaller than a page, so the clients share every page. */
final class Blocks {
    static final int BLOCK = 1000;
    static final int COUNT = Effort.of(24, 200);
    static final int SHARE = BLOCK * COUNT;

    private Blocks() {}

    static View view(Client client) {
        return view(client.rank());
    }

    static View view(int rank) {
        return View.strided(rank * BLOCK, BLOCK, 2 * BLOCK, COUNT);
    }

    /** A rank's blocks, whose bytes tell the rank and the round. */
    static ByteBuffer share(Client client, int round) {
        return ByteBuffer.wrap(share(client.rank(), round));
    }

    static byte[] share(int rank, int round) {
        byte[] bytes = new byte[SHARE];
        Arrays.fill(bytes, mark(rank, round));
        return bytes;
    }

    /** The file once both have written their shares of this round. */
    static byte[] whole(int round) {
        byte[] bytes = new byte[2 * SHARE];
        for (int block = 0; block < 2 * COUNT; block++) {
            Arrays.fill(bytes, block * BLOCK, (block + 1) * BLOCK, mark(block % 2, round));
        }
        return bytes;
    }

    private static byte mark(int rank, int round) {
        return (byte) (1 + rank + 2 * round);
    }
}
