package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.Results.check;

import io.hintio.spi.BlockingCalls;
import java.nio.ByteBuffer;

/** The library's calls on one open file. Each blocks, and any threads may make them side by side. */
final class FileCalls implements BlockingCalls {
    /** The library makes a copy of each transfer, so this bounds the memory that a call takes. */
    private static final int MAX_TRANSFER_BYTES = 16 << 20;

    private final Connection connection;
    private final int number;
    private final RangeLocks locks;

    /** Whether the library may hold changes that the servers do not have. */
    private volatile boolean unsynced;

    FileCalls(Connection connection, Descriptor descriptor) {
        this.connection = connection;
        this.number = descriptor.number();
        this.locks = new RangeLocks(descriptor);
    }

    @Override
    public long read(long offset, ByteBuffer target) {
        int length = Math.min(target.remaining(), MAX_TRANSFER_BYTES);
        return connection.call(client -> check(LibCephFs.ceph_read(client.mount, number, target, length, offset)));
    }

    @Override
    public long write(long offset, ByteBuffer source) {
        int length = Math.min(source.remaining(), MAX_TRANSFER_BYTES);
        return connection.call(client -> changed(LibCephFs.ceph_write(client.mount, number, source, length, offset)));
    }

    @Override
    public long size() {
        return connection.call(client -> Descriptor.stat(client, number).size());
    }

    void resize(long size) {
        connection.run(client -> changed(LibCephFs.ceph_ftruncate(client.mount, number, size)));
    }

    private int changed(int result) {
        unsynced = true;
        return check(result);
    }

    void sync() {
        connection.run(client -> {
            // Cleared first, since a write that ends meanwhile may not be covered.
            unsynced = false;
            check(LibCephFs.ceph_fsync(client.mount, number, 0));
            // An eviction drops an unsent size without an error. But it also revokes the client's capabilities, so this
            // stat has to ask the server, and fails.
            Descriptor.stat(client, number);
        });
    }

    boolean tryLock(long offset, long length, boolean exclusive) {
        return connection.call(client -> locks.tryLock(client, offset, length, exclusive));
    }

    void unlock(long offset, long length) {
        connection.run(client -> locks.unlock(client, offset, length));
    }

    /**
     * Syncs unsynced changes and closes. The library's own close does not wait for its cache to be written, and that
     * cache is lost when the process ends.
     */
    @Override
    public void close() {
        connection.run(client -> {
            int closed;
            try {
                if (unsynced) {
                    sync();
                }
            } finally {
                locks.close(client);
                closed = LibCephFs.ceph_close(client.mount, number);
            }
            check(closed);
        });
    }
}
