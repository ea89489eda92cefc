package io.hintio.storage;

import static io.hintio.array.ElementType.LONG;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.array.ArrayPart;
import io.hintio.array.Npy;
import io.hintio.core.Info;
import io.hintio.netcdf.NetCdf;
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

    /** Each record's count and the data of both clients share a page. */
    @OnStorage(drivers = "posix")
    void twoHostsAppendRecordsToANetCdfFileAndEachReadsThemAll(Clients clients) {
        NetCdf.Schema schema = NetCdf.schema().records("time").dimension("x", 5).variable("v", LONG, "time", "x");
        Info tight = Info.of("nc_header_align_size", "4");
        clients.onFile("a.nc", READ_WRITE.and(CREATE), tight, (client, file) -> NetCdf.create(file, schema));
        for (int records = 1; records <= 3; records++) {
            clients.onFile(
                    "a.nc",
                    READ_WRITE,
                    (client, file) -> NetCdf.open(file).flatMap(data -> {
                        long[] shape = {data.records() + 1, 5};
                        ArrayPart part = ArrayPart.box(
                                shape, new long[] {data.records(), 3L * client.rank()}, new long[] {1, 3 - client.rank()
                                });
                        return data.writeAll(data.variable("v").from(part, indices(part)));
                    }));
            ArrayPart all = ArrayPart.whole(records, 5);

            assertThat(clients.onFile(
                            "a.nc",
                            READ,
                            (client, file) -> NetCdf.open(file).flatMap(data -> {
                                long[] values = new long[all.length()];
                                return data.read(data.variable("v").into(all, values))
                                        .thenReturn(values);
                            })))
                    .containsOnly(indices(all));
        }
    }

    private static long[] indices(ArrayPart part) {
        return IntStream.range(0, part.length()).mapToLong(part::flatIndex).toArray();
    }
}
