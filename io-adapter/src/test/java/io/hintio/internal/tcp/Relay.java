package io.hintio.internal.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A link that can be made slow, silent or broken: it carries connections from ports of its own to the ranks. */
public final class Relay implements AutoCloseable {
    private static final int STEP_BYTES = 16 << 10;

    public final AtomicLong carried = new AtomicLong();
    public volatile long millisPerStep;
    public volatile long silentAfterBytes = Long.MAX_VALUE;

    private final List<AutoCloseable> sockets = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    /** The address of a new port that leads to the given one. */
    InetSocketAddress to(InetSocketAddress target) {
        try {
            ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
            sockets.add(server);
            run(() -> {
                while (true) {
                    Socket caller = server.accept();
                    sockets.add(caller);
                    Socket called = new Socket(target.getAddress(), target.getPort());
                    sockets.add(called);
                    run(() -> carry(caller, called));
                    run(() -> carry(called, caller));
                }
            });
            return (InetSocketAddress) server.getLocalSocketAddress();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws Exception {
        closed = true;
        for (AutoCloseable socket : sockets) {
            socket.close();
        }
    }

    private void carry(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        byte[] bytes = new byte[STEP_BYTES];
        for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
            while (!closed && carried.get() >= silentAfterBytes) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
            to.getOutputStream().write(bytes, 0, count);
            carried.addAndGet(count);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millisPerStep) * count / STEP_BYTES);
        }
        to.shutdownOutput();
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void run(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException ended) {
                // A rank or the test has closed the socket.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
