package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.Results.check;

import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The library's calls on one open file. Each blocks, and any threads may make them side by side. */
final class CephFsFile implements DriverFile {
    /** The library makes a copy of each transfer, so this bounds the memory that a call takes. */
    private static final int MAX_TRANSFER_BYTES = 16 << 20;

    private final Connection connection;
    private final Descriptor descriptor;
    private final int number;
    private final RangeLocks locks;
    private final ReadAhead readAhead;

    /** Whether the library may hold changes that the servers do not have. */
    private volatile boolean unsynced;

    CephFsFile(Connection connection, Descriptor descriptor) {
        this.connection = connection;
        this.descriptor = descriptor;
        this.number = descriptor.number();
        this.locks = new RangeLocks(descriptor);
        this.readAhead = new ReadAhead(descriptor);
    }

    @Override
    public long sizeAtOpen() {
        return descriptor.atOpen().size();
    }

    @Override
    public Kind kind() {
        return Kind.REGULAR;
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return Optional.of(descriptor.atOpen().identity());
    }

    @Override
    public Info layout() {
        return descriptor.layout().toInfo();
    }

    @Override
    public Map<String, String> refusedHints() {
        return descriptor.refused();
    }

    @Override
    public OptionalInt permissionsAtOpen() {
        return OptionalInt.of(descriptor.atOpen().permissions());
    }

    @Override
    public long read(long offset, ByteBuffer target) {
        int length = Math.min(target.remaining(), MAX_TRANSFER_BYTES);
        return connection.call(client -> {
            readAhead.before(client, offset, length);
            return check(LibCephFs.ceph_read(client.mount, number, target, length, offset));
        });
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

    @Override
    public void resize(long size) {
        connection.run(client -> changed(LibCephFs.ceph_ftruncate(client.mount, number, size)));
    }

    private int changed(int result) {
        unsynced = true;
        return check(result);
    }

    @Override
    public void sync() {
        connection.run(client -> {
            // Cleared first, since a write that ends meanwhile may not be covered.
            unsynced = false;
            check(LibCephFs.ceph_fsync(client.mount, number, 0));
            // An eviction drops an unsent size without an error. But it also revokes the client's capabilities, so this
            // stat has to ask the server, and fails.
            Descriptor.stat(client, number);
        });
    }

    @Override
    public boolean tryLock(long offset, long length, boolean exclusive) {
        return connection.call(client -> locks.tryLock(client, offset, length, exclusive));
    }

    @Override
    public void unlock(long offset, long length) {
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
