package io.hintio.internal.tcp;

import io.netty.channel.IoEvent;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoEvent;
import io.netty.channel.nio.NioIoHandle;
import io.netty.channel.nio.NioIoOps;
import io.netty.util.concurrent.Future;
import java.nio.channels.SelectableChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A socket that the rank's event loop watches. Loop only. */
final class WatchedSocket<C extends SelectableChannel> implements NioIoHandle {
    private final LocalRank local;
    private final C channel;
    private @Nullable IoRegistration registration;
    private NioIoOps interest = NioIoOps.NONE;
    private Consumer<NioIoOps> onReady = ready -> {};

    WatchedSocket(LocalRank local, C channel) {
        this.local = local;
        this.channel = channel;
    }

    C channel() {
        return channel;
    }

    /** Sets the handler that is called when the socket is ready for any of the awaited operations. */
    void onReady(Consumer<NioIoOps> handler) {
        onReady = handler;
    }

    void await(NioIoOps operations) {
        if (!channel.isOpen() || operations.equals(interest)) {
            return;
        }
        if (registration == null) {
            // On the loop's own thread this completes at once.
            Future<IoRegistration> registered = local.loop.eventLoop().register(this);
            if (!registered.isSuccess()) {
                throw new IllegalStateException("the event loop refused a socket", registered.cause());
            }
            registration = registered.getNow();
        }
        interest = operations;
        registration.submit(operations);
    }

    @Override
    public SelectableChannel selectableChannel() {
        return channel;
    }

    @Override
    public void handle(IoRegistration source, IoEvent event) {
        try {
            onReady.accept(((NioIoEvent) event).ops());
        } catch (Throwable thrown) {
            // The socket is closed because it would be reported as ready again at once, and fail again.
            close();
            local.failed(thrown);
        }
    }

    @Override
    public void close() {
        if (registration != null) {
            registration.cancel();
        }
        Sockets.close(channel);
    }
}
