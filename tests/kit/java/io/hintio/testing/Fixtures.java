package io.hintio.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.spi.Volume;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.SplittableRandom;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Small helpers that most tests of files need. */
public final class Fixtures {
    private Fixtures() {}

    /** Settings from these variables alone. */
    public static Settings settings(String... variablesAndValues) {
        return Settings.of(Info.of(variablesAndValues).asMap());
    }

    /** Closing waits for a deadlocked lock, which would hold up a failing test for minutes. */
    static Settings onDriver(String driver) {
        return settings("HINTIO_DRIVERS", driver, "HINTIO_LOCK_TIMEOUT", Eventually.PATIENCE.toSeconds() + "s");
    }

    /** A volume of this type, with no mount options. */
    public static Volume volume(String type, long blockSize) {
        return new Volume(type, blockSize, 1, type, Set.of());
    }

    public static byte[] randomBytes(int length, long seed) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** The bytes before the buffer's position. */
    public static byte[] filled(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    public static byte[] joined(Flux<ByteBuffer> buffers) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (ByteBuffer buffer : buffers.collectList().block()) {
            all.write(buffer.array(), buffer.position(), buffer.remaining());
        }
        return all.toByteArray();
    }

    /** The error that the publisher ends with. */
    public static HintIOException failureOf(Publisher<?> publisher) {
        return assertThrows(HintIOException.class, () -> Flux.from(publisher).blockLast());
    }
}
