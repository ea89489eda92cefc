package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.wire.LayoutCodec;
import java.nio.ByteBuffer;
import java.util.List;

/** Copies this rank's bytes to or from the shared memory of one {@link Hub} on its host, as that orders. Loop only. */
final class Neighbour {
    private final Collective collective;
    private final ByteBuffer shared;
    private final Mailbox mailbox;
    private final Steps.Wait wait;

    private Neighbour(Collective collective, int hub, ByteBuffer shared) {
        this.collective = collective;
        this.shared = shared;
        this.mailbox = new Mailbox(collective.call, shared, collective.call.rank());
        this.wait = collective.steps.waitFor(
                collective.call.watch(List.of(hub)), collective.file().loop(), this::obey);
    }

    /** Tells the hub which bytes this rank transfers, and carries out its orders until the last. */
    static void serve(Collective collective, int hub, ByteBuffer shared, Layout pieces) {
        collective.steps.after(collective.call.post(hub, Notice.PIECES_TAG, pieces, LayoutCodec.CODEC), () -> {});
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
        if (mailbox.next() == null) {
            wait.on(mailbox.whenPosted(wait));
        } else {
            // One copy at a time, so that the loop's other work gets its turns.
            wait.run();
        }
    }
}
