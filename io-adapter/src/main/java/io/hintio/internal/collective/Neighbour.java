package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.wire.LayoutCodec;
import java.nio.ByteBuffer;
import java.util.List;

/** Copies this rank's bytes to or from the shared memory of one {@link Hub} on its host, as that orders. */
final class Neighbour {
    private final Collective collective;
    private final ByteBuffer shared;
    private final Mailbox mailbox;
    private final Steps.Wait wait;

    private Neighbour(Collective collective, int hub, ByteBuffer shared) {
        this.collective = collective;
        this.shared = shared;
        this.mailbox = new Mailbox(collective.peers, shared, collective.peers.rank());
        this.wait = collective.steps.waitFor(collective.peers.watch(List.of(hub)), this::obey);
    }

    /** Tells the hub which bytes this rank transfers, and carries out its orders until the last. */
    static void serve(Collective collective, int hub, ByteBuffer shared, Layout pieces) {
        collective.steps.after(collective.peers.post(hub, Notice.PIECES_TAG, pieces, LayoutCodec.CODEC), () -> {});
        new Neighbour(collective, hub, shared).obey();
    }

    private void obey() {
        Mailbox.Order order = mailbox.next();
        if (order != null && order.isLast()) {
            collective.fileEndsAt(order.end());
            mailbox.acknowledge();
            wait.end();
            return;
        }
        if (order != null) {
            collective.copy(order.start(), order.end(), shared, order.position(), order.packed());
            mailbox.acknowledge();
        }
        // One copy at a time, so that the rank's other roles get their turns.
        mailbox.whenPosted(wait);
    }
}
