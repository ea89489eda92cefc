package io.hintio.bridge.internal.cephfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user and groups as which the client acts. Under a mount the kernel supplies them. The library's own default would
 * leave out the process's supplementary groups and its umask.
 *
 * @param pointer the library's {@code UserPerm}
 * @param groups the array of groups that the {@code UserPerm} points to, which must live as long as this record
 * @param umask what the library calls to learn the umask, which must live as long
 */
record Credentials(long pointer, Memory groups, Umask umask) {
    private static final int USUAL_UMASK = 022;

    /** The library's {@code client_umask_callback_t}. */
    public interface Umask extends Callback {
        int invoke(long handle);
    }

    /** Those of this process, unless {@code client_mount_uid} and {@code client_mount_gid} name others. */
    static Credentials of(Configuration configuration) {
        List<String> status;
        try {
            status = Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        int user = (int) Long.parseLong(configuration.get("client_mount_uid"));
        int group = (int) Long.parseLong(configuration.get("client_mount_gid"));
        int[] others = user == -1 ? numbers(status, "Groups:", 10) : new int[0];
        Memory groups = new Memory((others.length + 1L) * Integer.BYTES);
        groups.write(0, others, 0, others.length);
        int[] umask = numbers(status, "Umask:", 8);
        return new Credentials(
                LibCephFs.ceph_userperm_new(
                        // The second number is the effective one.
                        user == -1 ? numbers(status, "Uid:", 10)[1] : user,
                        group == -1 ? numbers(status, "Gid:", 10)[1] : group,
                        others.length,
                        Pointer.nativeValue(groups)),
                groups,
                handle -> umask.length == 0 ? USUAL_UMASK : umask[0]);
    }

    private static int[] numbers(List<String> status, String field, int radix) {
        return status.stream()
                .filter(line -> line.startsWith(field))
                .flatMap(line -> Stream.of(line.split("\\s+")).skip(1))
                .mapToInt(number -> Integer.parseUnsignedInt(number, radix))
                .toArray();
    }

    /** Only the library knows whether a new entry's directory has a default ACL, which takes the umask's place. */
    void applyTo(long mount) {
        Results.check(LibCephFs.ceph_mount_perms_set(mount, pointer));
        long function = Pointer.nativeValue(CallbackReference.getFunctionPointer(umask));
        LibCephFs.ceph_ll_register_callbacks(mount, new long[] {0, 0, 0, 0, 0, function, 0});
    }

    void free() {
        LibCephFs.ceph_userperm_destroy(pointer);
    }
}
