package io.hintio.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.ParallelFile;
import io.hintio.core.View;
import io.hintio.testing.Fixtures;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;

/** Reading and comparing the small files of these tests. */
final class Contents {
    private static final int MORE_THAN_ANY_FILE = 4 * Blocks.SHARE;

    private Contents() {}

    /** The whole file, by one read that asks for more. */
    static Mono<byte[]> of(ParallelFile file) {
        return of(file, View.contiguous(0, MORE_THAN_ANY_FILE));
    }

    static Mono<byte[]> of(ParallelFile file, View view) {
        return Mono.defer(() -> {
            ByteBuffer target = ByteBuffer.allocate((int) view.size());
            return file.read(view, target).map(count -> Fixtures.filled(target));
        });
    }

    static Mono<String> textOf(ParallelFile file) {
        return of(file).map(bytes -> new String(bytes, US_ASCII));
    }

    static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(US_ASCII));
    }

    /** Fails with the first difference, where AssertJ would print both arrays. */
    static void assertSame(String what, byte[] actual, byte[] expected) {
        int at = Arrays.mismatch(actual, expected);
        if (at >= 0) {
            throw new AssertionError(what + " has " + describe(actual, at) + ", and not " + describe(expected, at));
        }
    }

    private static String describe(byte[] bytes, int from) {
        return IntStream.range(from, Math.min(from + 4, bytes.length))
                .mapToObj(index -> Byte.toString(bytes[index]))
                .collect(Collectors.joining(" ", bytes.length + " bytes with [", "] at " + from));
    }
}
