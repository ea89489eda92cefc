package io.hintio.bridge.internal.platform;

import com.sun.jna.Pointer;
import io.hintio.bridge.internal.libc.Binding;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The names of this host's users or groups, spelt as the JDK spells them. Its methods block. */
@SuppressWarnings("checkstyle:MethodName") // the names are libc's
final class AccountNames {
    static final AccountNames USERS = new AccountNames(true);
    static final AccountNames GROUPS = new AccountNames(false);

    // Both struct passwd and struct group have the name first, and the number at the same place.
    private static final int NUMBER_OFFSET = 16;
    private static final int ENTRY_BYTES = 64;

    private static final int USUAL_BYTES = 1 << 10;

    /** A group's entry lists all its members. */
    private static final int MOST_BYTES = 64 << 20;

    private static final int MOST_KEPT = 4096;

    static {
        Binding.toLibc(AccountNames.class);
    }

    private final boolean users;

    /** A look-up may have to ask a directory service, so it is made once for each number. */
    private final Map<Integer, String> names = new ConcurrentHashMap<>();

    private AccountNames(boolean users) {
        this.users = users;
    }

    /** The name, or the number if it has none. */
    String nameOf(int number) {
        String name = names.get(number);
        if (name == null) {
            Scratch entry = find(number, null);
            name = entry == null ? Integer.toString(number) : nameIn(entry);
            if (names.size() >= MOST_KEPT) {
                names.clear();
            }
            names.put(number, name);
        }
        return name;
    }

    private static String nameIn(Scratch entry) {
        try {
            return new Pointer(entry.bytes().getLong(0)).getString(0, Linux.FILE_NAMES.name());
        } finally {
            Reference.reachabilityFence(entry);
        }
    }

    /** The reverse of {@link #nameOf}. */
    int numberOf(String name) {
        Scratch entry = name.indexOf('\0') < 0 ? find(0, (name + '\0').getBytes(Linux.FILE_NAMES)) : null;
        if (entry != null) {
            return entry.bytes().getInt(NUMBER_OFFSET);
        }
        // The JDK spells the numbers from 2^31 on as negative ones. To the kernel, -1 means "as it is".
        long number = name.matches("-?[0-9]{1,10}") ? Long.parseLong(name) : -1;
        if (number < Integer.MIN_VALUE || number >= 1L << Integer.SIZE || (int) number == -1) {
            throw new HintIOException(ErrorClass.ARG, "this host has no account " + name);
        }
        return (int) number;
    }

    /** The entry with this name or, if no name is given, with this number. Null if none can be found. */
    private @Nullable Scratch find(int number, byte @Nullable [] name) {
        long[] found = new long[1];
        for (int room = USUAL_BYTES; room <= MOST_BYTES; room *= 4) {
            Scratch memory = Scratch.allocate(ENTRY_BYTES + room);
            int errno = lookUp(number, name, memory, found);
            if (errno != Errno.ERANGE.number() && errno != Errno.EINTR.number()) {
                return found[0] == 0 ? null : memory;
            }
        }
        return null;
    }

    private int lookUp(int number, byte @Nullable [] name, Scratch memory, long[] found) {
        long entry = memory.address();
        long strings = entry + ENTRY_BYTES;
        int room = memory.bytes().capacity() - ENTRY_BYTES;
        try {
            if (name == null) {
                return users
                        ? getpwuid_r(number, entry, strings, room, found)
                        : getgrgid_r(number, entry, strings, room, found);
            }
            return users
                    ? getpwnam_r(name, entry, strings, room, found)
                    : getgrnam_r(name, entry, strings, room, found);
        } finally {
            Reference.reachabilityFence(memory);
        }
    }

    private static native int getpwuid_r(int number, long entry, long strings, long room, long[] found);

    private static native int getgrgid_r(int number, long entry, long strings, long room, long[] found);

    private static native int getpwnam_r(byte[] name, long entry, long strings, long room, long[] found);

    private static native int getgrnam_r(byte[] name, long entry, long strings, long room, long[] found);
}
