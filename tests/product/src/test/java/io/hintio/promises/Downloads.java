package io.hintio.promises;

import static io.hintio.core.Mode.READ;

import io.hintio.HintIO;
import io.hintio.testing.Eventually;
import io.hintio.vertx.FileReadStream;
import io.netty.util.internal.PlatformDependent;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import reactor.core.publisher.Mono;

/**
 * Serves a file over HTTP on the loopback interface to clients that stop reading, and to one that reads it all. Takes a
 * directory, the number of stalled clients and the file's size. Prints first the mebibytes that the JVM holds.
 */
final class Downloads {
    private Downloads() {}

    public static void main(String[] args) throws IOException {
        String path = Path.of(args[0], "large").toString();
        int clients = Integer.parseInt(args[1]);
        long size = Long.parseLong(args[2]);
        try (RandomAccessFile sparse = new RandomAccessFile(path, "rw")) {
            sparse.setLength(size);
        }
        Vertx vertx = Vertx.vertx(new VertxOptions().setUseDaemonThread(true));
        HintIO io = HintIO.create(vertx);
        int port = vertx.createHttpServer()
                .requestHandler(request -> io.withFile(
                                path,
                                READ,
                                file -> Mono.fromCompletionStage(FileReadStream.of(vertx, file)
                                        .pipeTo(request.response().setChunked(true))
                                        .toCompletionStage()))
                        .onErrorComplete()
                        .subscribe())
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        download(port, size);
        long alone = download(port, size);

        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < clients; i++) {
            stalled.add(request(port));
        }
        long[] moved = {-1};
        Eventually.until("the downloads to stall", () -> {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            long before = moved[0];
            moved[0] = io.stats().reads().movedBytes();
            return io.stats().openFiles() == clients && moved[0] == before;
        });
        long beside = download(port, size);
        System.out.println((heldBytes() >> 20) + " MiB with " + stalled.size() + " stalled; a healthy one ran at "
                + beside + " MiB/s, and alone at " + alone);
    }

    private static Socket request(int port) throws IOException {
        Socket socket = new Socket();
        // Else the kernel would buffer megabytes for each client.
        socket.setReceiveBufferSize(256 << 10);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.getOutputStream()
                .write("GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    /** Gives the mebibytes per second. */
    private static long download(int port, long size) throws IOException {
        long began = System.nanoTime();
        long received = 0;
        try (Socket socket = request(port)) {
            byte[] buffer = new byte[256 << 10];
            for (int count = 0; count >= 0; count = socket.getInputStream().read(buffer)) {
                received += count;
            }
        }
        if (received < size) {
            throw new IOException("only " + received + " bytes came");
        }
        return (size >> 20) * 1_000_000_000 / (System.nanoTime() - began);
    }

    /** The heap, the JDK's direct buffers, and Netty's where it allocates them past the JDK. */
    private static long heldBytes() {
        System.gc();
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                + direct
                + (PlatformDependent.useDirectBufferNoCleaner() ? PlatformDependent.usedDirectMemory() : 0);
    }
}
