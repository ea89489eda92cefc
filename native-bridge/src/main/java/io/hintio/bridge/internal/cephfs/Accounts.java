package io.hintio.bridge.internal.cephfs;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** This host's names for the numbers of owners and groups, which are all that CephFS stores. Its methods block. */
final class Accounts {
    final Table users = new Table("getpwuid_r", "getpwnam_r");
    final Table groups = new Table("getgrgid_r", "getgrnam_r");

    /** The C library's users or groups. Both structures have the name first, and the number at the same place. */
    static final class Table {
        private static final int NUMBER_OFFSET = 16;
        private static final int ENTRY_BYTES = 64;

        /** The room for an entry's strings. It is large because a group's entry lists all its members. */
        private static final int STRINGS_BYTES = 1 << 20;

        private static final int MOST_KEPT = 4096;

        /** To {@code chown} this means "leave it as it is". */
        private static final int NO_ACCOUNT = -1;

        private final String byNumber;
        private final String byName;

        /** A cache of the names, since a look-up may have to ask a directory service. */
        private final Map<Integer, String> names = new ConcurrentHashMap<>();

        private Table(String byNumber, String byName) {
            this.byNumber = byNumber;
            this.byName = byName;
        }

        /** The name, or else the number. From 2^31 on that is negative, as the JDK spells it for mounted files. */
        String nameOf(int number) {
            if (names.size() > MOST_KEPT) {
                names.clear();
            }
            return names.computeIfAbsent(
                    number,
                    unknown -> find(
                                    byNumber,
                                    number,
                                    entry -> entry.getPointer(0).getString(0))
                            .orElse(Integer.toString(number)));
        }

        int numberOf(String name) {
            return find(byName, name, entry -> entry.getInt(NUMBER_OFFSET))
                    .or(() -> Optional.of(name)
                            .filter(it -> it.matches("-?\\d{1,10}"))
                            .map(Long::valueOf)
                            .filter(number -> number >= Integer.MIN_VALUE && number < 1L << Integer.SIZE)
                            .map(Long::intValue)
                            .filter(number -> number != NO_ACCOUNT))
                    .orElseThrow(() -> new HintIOException(ErrorClass.ARG, "this host has no account " + name));
        }

        private static <T> Optional<T> find(String function, Object key, Function<Pointer, T> field) {
            Memory memory = new Memory(ENTRY_BYTES + STRINGS_BYTES);
            PointerByReference found = new PointerByReference();
            NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                    .getFunction(function)
                    .invokeInt(new Object[] {key, memory, memory.share(ENTRY_BYTES), (long) STRINGS_BYTES, found});
            try {
                return Optional.ofNullable(found.getValue()).map(field);
            } finally {
                Reference.reachabilityFence(memory);
            }
        }
    }
}
