package io.hintio.storage;

import static io.hintio.array.ElementType.LONG;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.array.ArrayPart;
import io.hintio.array.Npy;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class ArraysOnTwoClientsTest {
    /** Each array's header and the data of both clients share a page. The second is written over the first. */
    @OnStorage(drivers = "posix")
    void twoHostsWriteAndReadANpyFile(Clients clients) {
        for (long[] shape : List.of(new long[] {90, 7}, new long[] {11, 5})) {
            clients.onFile("a.npy", READ_WRITE.and(CREATE), (client, file) -> {
                ArrayPart part = ArrayPart.block(shape, new int[] {1, 2}, 1 - client.rank());
                return Npy.write(file, LONG, part, indices(part));
            });
            List<long[]> read = clients.onFile(
                    "a.npy",
                    READ,
                    (client, file) -> Npy.open(file, LONG).flatMap(array -> {
                        ArrayPart part = ArrayPart.rows(array.shape(), 2, client.rank());
                        return array.readAll(part, new long[part.length()]);
                    }));

            assertThat(read)
                    .containsExactly(indices(ArrayPart.rows(shape, 2, 0)), indices(ArrayPart.rows(shape, 2, 1)));
            assertThat(ByteBuffer.wrap(clients.stored("a.npy"))
                            .position(128)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asLongBuffer())
                    .isEqualTo(LongBuffer.wrap(
                            LongStream.range(0, shape[0] * shape[1]).toArray()));
        }
    }

    private static long[] indices(ArrayPart part) {
        return IntStream.range(0, part.length()).mapToLong(part::flatIndex).toArray();
    }
}
