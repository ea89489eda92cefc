package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.channels.Channel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.spi.AbstractInterruptibleChannel;

/** One call on a pipe, which an interrupt ends by closing the channel. Only a channel can hear of interrupts. */
final class PipeWait extends AbstractInterruptibleChannel {
    private final Channel channel;

    interface Call {
        int make() throws IOException;
    }

    private PipeWait(Channel channel) {
        this.channel = channel;
    }

    static int interruptibly(Channel channel, Call call) throws IOException {
        PipeWait wait = new PipeWait(channel);
        try {
            wait.begin();
            try {
                return call.make();
            } finally {
                wait.end(true);
            }
        } catch (ClosedByInterruptException interrupted) {
            try (channel) {
                throw interrupted;
            }
        }
    }

    /** The interrupting thread may be an event loop, so another thread waits for the close. */
    @Override
    protected void implCloseChannel() {
        Thread closer = new Thread(this::closeChannel, "provider-interrupt");
        closer.setDaemon(true);
        closer.start();
    }

    private void closeChannel() {
        try {
            channel.close();
        } catch (IOException unheard) {
            // As in the JDK, the interrupted call reports only the interrupt.
        }
    }
}
