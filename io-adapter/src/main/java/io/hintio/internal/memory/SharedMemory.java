package io.hintio.internal.memory;

import io.hintio.core.internal.text.Logs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Page-aligned memory that one rank makes and the others of its host attach. Between processes it is a file on a tmpfs
 * that has no name, so the kernel frees it however they end. They open it through the maker's descriptor in
 * {@code /proc}, which only the same user may do. The methods block.
 */
public final class SharedMemory {
    private static final Path OWN_PROCESS = Path.of("/proc/self");
    private static final int ZEROS_BYTES = 64 << 10;

    /** The MPI library and other jobs need the tmpfs too, and some of them crash when it is full. */
    private static final int SHARE_OF_FREE_SPACE = 4;

    private static final Map<String, ByteBuffer> OFFERED_IN_JVM = new ConcurrentHashMap<>();

    private final Address address;
    private final ByteBuffer bytes;
    private final @Nullable FileChannel file;

    /**
     * How to find the memory.
     *
     * @param process the maker's process, or 0 for memory that only its own JVM can attach
     * @param name tells the memory from whatever has the same numbers on another machine or in another container
     */
    public record Address(int process, int descriptor, String name, int size) {}

    private SharedMemory(Address address, ByteBuffer bytes, @Nullable FileChannel file) {
        this.address = address;
        this.bytes = bytes;
        this.file = file;
    }

    /** For ranks of this JVM. The size is a multiple of the page size. */
    public static SharedMemory inThisJvm(int size) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(size + BufferPool.PAGE_BYTES)
                .alignedSlice(BufferPool.PAGE_BYTES)
                .slice(0, size)
                .order(ByteOrder.nativeOrder());
        Address address = new Address(0, 0, newName(), size);
        OFFERED_IN_JVM.put(address.name, bytes);
        return new SharedMemory(address, bytes, null);
    }

    /** For other processes. */
    public static SharedMemory in(Path directory, int size) throws IOException {
        FileStore store = Files.getFileStore(directory);
        if (!store.type().equals("tmpfs")) {
            throw new IOException(directory + " is not on a tmpfs");
        }
        if (store.getUsableSpace() / SHARE_OF_FREE_SPACE < size) {
            throw new IOException(directory + " cannot spare " + size + " bytes");
        }
        String name = newName();
        // With DELETE_ON_CLOSE the JDK removes the name as part of the open.
        FileChannel file = FileChannel.open(
                directory.resolve(name),
                Set.of(
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            reserve(file, size);
            int process = Integer.parseInt(Files.readSymbolicLink(OWN_PROCESS).toString());
            return new SharedMemory(new Address(process, descriptorOf(name), name, size), map(file, size), file);
        } catch (Throwable failure) {
            file.close();
            throw failure;
        }
    }

    /** Writes every page. A full tmpfs then fails here, and not with {@code SIGBUS} at a write through the mapping. */
    private static void reserve(FileChannel file, int size) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
        int at = 0;
        while (at < size) {
            at += file.write(zeros.clear().limit(Math.min(ZEROS_BYTES, size - at)), at);
        }
    }

    private static int descriptorOf(String name) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(OWN_PROCESS.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                if (leadsTo(descriptor, name)) {
                    return Integer.parseInt(descriptor.getFileName().toString());
                }
            }
        }
        throw new IOException("/proc does not show this process's descriptors");
    }

    private static boolean leadsTo(Path descriptor, String name) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).toString().endsWith("/" + name + " (deleted)");
        } catch (NoSuchFileException closed) {
            return false;
        }
    }

    /** Another rank's memory, in native byte order. The garbage collector detaches it. */
    public static ByteBuffer attach(Address address) throws IOException {
        ByteBuffer near = address.process == 0 ? OFFERED_IN_JVM.get(address.name) : null;
        if (near != null) {
            return near;
        }
        Path descriptor = Path.of("/proc/" + address.process + "/fd/" + address.descriptor);
        if (leadsTo(descriptor, address.name)) {
            try (FileChannel file = FileChannel.open(descriptor, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                if (file.size() == address.size) {
                    return map(file, address.size);
                }
            }
        }
        throw new IOException("process " + address.process + " is on another machine or in another container");
    }

    private static ByteBuffer map(FileChannel file, int size) throws IOException {
        return file.map(FileChannel.MapMode.READ_WRITE, 0, size).order(ByteOrder.nativeOrder());
    }

    private static String newName() {
        return "hintio-" + Long.toHexString(ThreadLocalRandom.current().nextLong())
                + Long.toHexString(System.nanoTime());
    }

    public Address address() {
        return address;
    }

    /** In native byte order. */
    public ByteBuffer bytes() {
        return bytes;
    }

    /** Notes that all ranks have attached it, or never will. Does not block. */
    public void endOffer() {
        OFFERED_IN_JVM.remove(address.name);
    }

    /** Whether {@link #free} has anything to do. */
    public boolean isFile() {
        return file != null;
    }

    /**
     * Closes the file.
     *
     * @param idle whether no rank will touch the memory again. Only then may its pages go at once. Otherwise they go
     *     with the last mapping, since a rank that is still copying would get {@code SIGBUS}.
     */
    public void free(boolean idle) {
        try (FileChannel closed = file) {
            if (closed != null && idle) {
                closed.truncate(0);
            }
        } catch (IOException failure) {
            Logs.of(SharedMemory.class).warn("freeing shared memory failed", failure);
        }
    }
}
