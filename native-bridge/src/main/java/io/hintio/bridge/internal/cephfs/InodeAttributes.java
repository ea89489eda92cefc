package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.Results.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/** The extended attributes of an inode. The library applies an ACL that is set this way. Its methods block. */
record InodeAttributes(Client client, long inode) {
    /** Linux's limit, both for a value and for the list of names. */
    private static final int MOST_BYTES = 64 << 10;

    private static final int USUAL_BYTES = 1 << 10;
    private static final int TOO_SMALL = -34;

    InodeAttributes(Inode of) {
        this(of.client(), of.pointer());
    }

    List<String> names() {
        byte[] list = fetch(into -> {
            long[] length = new long[1];
            int result = LibCephFs.ceph_ll_listxattr(client.mount, inode, into, into.length, length, client.caller);
            return result < 0 ? result : (int) length[0];
        });
        return list.length == 0 ? List.of() : List.of(new String(list, ISO_8859_1).split("\0"));
    }

    byte[] get(String name) {
        return fetch(into -> LibCephFs.ceph_ll_getxattr(
                client.mount, inode, CStrings.ofName(name), into, into.length, client.caller));
    }

    void set(String name, byte[] value) {
        check(LibCephFs.ceph_ll_setxattr(
                client.mount, inode, CStrings.ofName(name), value, value.length, 0, client.caller));
    }

    void remove(String name) {
        check(LibCephFs.ceph_ll_removexattr(client.mount, inode, CStrings.ofName(name), client.caller));
    }

    private static byte[] fetch(ToIntFunction<byte[]> call) {
        byte[] bytes = new byte[USUAL_BYTES];
        int length = call.applyAsInt(bytes);
        if (length == TOO_SMALL) {
            bytes = new byte[MOST_BYTES];
            length = call.applyAsInt(bytes);
        }
        return Arrays.copyOf(bytes, check(length));
    }
}
