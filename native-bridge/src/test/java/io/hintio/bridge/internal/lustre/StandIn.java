package io.hintio.bridge.internal.lustre;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A Lustre client with 8 targets, written from {@code lustre_user.h}. The files themselves are ordinary ones. */
final class StandIn implements SystemCalls {
    private static final int TARGETS = 8;
    private static final int[] DIRECTORY_LAYOUT = {1 << 20, 1, 5};

    final List<String> calls = new ArrayList<>();
    int answerMagic = 0x0BD10BD0;
    Errno setFailure;

    private final Map<Path, int[]> layouts = new HashMap<>();
    private final Map<Integer, Path> descriptors = new HashMap<>();

    @Override
    public int open(Path path, int flags, int permissions) {
        calls.add("open flags=%#x mode=%#o".formatted(flags, permissions));
        if ((flags & 0x40) != 0) {
            if (Files.exists(path)) {
                throw new HintIOException(Errno.EEXIST);
            }
            try {
                Files.createFile(path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        if ((flags & 0x1002100) != 0x1002100) {
            layouts.putIfAbsent(path, DIRECTORY_LAYOUT);
        }
        descriptors.put(calls.size(), path);
        return calls.size();
    }

    @Override
    public void ioctl(int descriptor, long request, ByteBuffer argument) {
        byte[] header = new byte[32];
        argument.get(0, header);
        calls.add("ioctl %#x %s".formatted(request, HexFormat.of().formatHex(header)));
        if (request == 0x4008669AL) {
            set(descriptors.get(descriptor), argument);
        } else {
            get(layouts.get(descriptors.get(descriptor)), argument);
        }
    }

    private void set(Path path, ByteBuffer asked) {
        if (setFailure != null || layouts.containsKey(path)) {
            throw new HintIOException(setFailure != null ? setFailure : Errno.EEXIST);
        }
        int size = asked.getInt(24);
        int count = asked.getShort(28) == -1 ? TARGETS : Math.min(asked.getShort(28), TARGETS);
        int first = asked.getShort(30);
        layouts.put(path, new int[] {
            size == 0 ? DIRECTORY_LAYOUT[0] : size, Math.max(count, 1), first == -1 ? DIRECTORY_LAYOUT[2] : first
        });
    }

    private void get(int[] layout, ByteBuffer answer) {
        short generation = 77;
        answer.putInt(0, answerMagic)
                .putInt(24, layout[0])
                .putShort(28, (short) layout[1])
                .putShort(30, generation);
        int objects = answerMagic == 0x0BD30BD0 ? 48 : 32;
        for (int stripe = 0; stripe < layout[1]; stripe++) {
            answer.putInt(objects + 24 * stripe + 20, (layout[2] + stripe) % TARGETS);
        }
    }

    @Override
    public void close(int descriptor) {
        calls.add("close");
        descriptors.remove(descriptor);
    }

    boolean allClosed() {
        return descriptors.isEmpty();
    }
}
