package io.hintio.internal.collective;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Call;
import io.hintio.internal.runtime.BufferPool.Lease;
import io.hintio.internal.runtime.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import reactor.core.publisher.Mono;

/**
 * A rank's dealings with the other ranks that aggregate. Since a view ascends, its bytes in any window are one stretch
 * of its memory, and direct memory goes to the transport as it is. Loop only.
 */
final class Client {
    /** Heap memory passes through a buffer. Waiting for one cannot deadlock: a notice means its sender is ready. */
    private static final int MAX_STAGED = 2;

    private final Collective collective;
    private final Call call;
    private final Steps steps;
    private final Memory memory;
    private final Queue<Runnable> waitingToStage = new ArrayDeque<>();
    private int staged;

    Client(Collective collective) {
        this.collective = collective;
        this.call = collective.call;
        this.steps = collective.steps;
        this.memory = collective.memory;
    }

    /** Tells an aggregator what this rank wants of its domain, and serves it until it has finished. */
    void join(int aggregator, Layout domain) {
        Layout request = LayoutCodec.neededIn(domain, collective.layout);
        steps.after(call.post(aggregator, Notice.REQUEST_TAG, request, LayoutCodec.CODEC), () -> {});
        if (request.size() > 0) {
            listen(aggregator);
        }
    }

    private void listen(int aggregator) {
        steps.await(call.take(aggregator, Notice.TAG, Notice.CODEC), notice -> {
            if (notice.isLast()) {
                collective.fileEndsAt(notice.end());
            } else {
                serve(aggregator, notice);
                listen(aggregator);
            }
        });
    }

    private void serve(int aggregator, Notice notice) {
        long at = collective.layout.bytesBefore(notice.start());
        int length = Math.toIntExact(collective.layout.bytesBefore(notice.end()) - at);
        ByteBuffer own = memory.window(at, length);
        if (own != null && own.isDirect()) {
            steps.after(move(aggregator, notice, own), () -> collective.moved(length));
        } else if (staged < MAX_STAGED) {
            staged++;
            stage(aggregator, notice, at, length);
        } else {
            waitingToStage.add(() -> stage(aggregator, notice, at, length));
        }
    }

    private void stage(int aggregator, Notice notice, long at, int length) {
        Lease lease = steps.borrow(length);
        if (collective.write) {
            memory.copyTo(at, lease.buffer(), 0, length);
        }
        steps.after(move(aggregator, notice, lease.buffer()), () -> {
            if (!collective.write) {
                memory.copyFrom(at, lease.buffer(), 0, length);
            }
            collective.moved(length);
            steps.giveBack(lease);
            if (waitingToStage.isEmpty()) {
                staged--;
            } else {
                waitingToStage.remove().run();
            }
        });
    }

    private Mono<?> move(int aggregator, Notice notice, ByteBuffer buffer) {
        return collective.write
                ? call.send(aggregator, notice.start(), buffer)
                : call.receive(aggregator, notice.start(), buffer);
    }
}
