package io.hintio.array;

import static io.hintio.array.Shapes.invalid;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.MessageReader;
import io.hintio.group.internal.MessageWriter;
import io.hintio.internal.collective.Team;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.FileHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/**
 * NumPy's {@code .npy} format: a short header, and then the elements of one array.
 *
 * <p>Every method is collective, and starts and signals as {@link ParallelFile} describes. Those that write take
 * several turns on the file, so let one end before making another collective call on it. Open the file in mode {@code
 * REPLACE} if no reader may see it half written.
 */
public final class Npy {
    private static final Codec<ByteBuffer> BYTES = Codec.of(MessageWriter::writeBytes, MessageReader::readBytes);

    private Npy() {}

    /**
     * Makes the file hold the little-endian array that the ranks' parts make up: {@link #create} and then {@link
     * FileArray#writeAll}. If the parts together have fewer elements than the array, it fails with {@code ARG} and
     * writes nothing.
     */
    public static <A> Mono<Void> write(ParallelFile file, ElementType<A> type, ArrayPart part, A values) {
        long[] shape = part.shape();
        return create(file, type, ByteOrder.LITTLE_ENDIAN, shape, (call, array) -> {
                    array.check(part, values);
                    return call.allReduce((long) part.length(), Codec.LONG, Long::sum)
                            .doOnNext(held -> requireEnough(held, shape));
                })
                .flatMap(array -> array.writeAll(part, values));
    }

    /**
     * Writes the header and gives the file its final size, for writing the array in any number of calls. Elements that
     * nobody writes keep the file's bytes, which in a new file are zeros. Ranks that give different arguments get {@code
     * NOT_SAME}.
     */
    public static <A> Mono<FileArray<A>> create(
            ParallelFile file, ElementType<A> type, ByteOrder order, long... shape) {
        return create(file, type, order, shape.clone(), (call, array) -> call.barrier());
    }

    /**
     * Reads the header, on one rank for all. Either byte order is read, and so is Fortran order: a part's values are in
     * row-major order whatever the file's is.
     *
     * <p>It fails with {@code BAD_FILE} if the header is malformed or longer than 10,000 bytes, with {@code
     * UNSUPPORTED_OPERATION} if the format's version is unknown or the elements are of no {@link ElementType}, and with
     * {@code END_OF_FILE} if the file is shorter than its header says.
     */
    public static Mono<FileArray<?>> open(ParallelFile file) {
        return header(file).map(header -> header.array(file, header.type()));
    }

    /** As {@link #open(ParallelFile)}, and fails with {@code ARG} if the elements are of another type. */
    public static <A> Mono<FileArray<A>> open(ParallelFile file, ElementType<A> type) {
        return header(file).map(header -> {
            if (!header.type().equals(type)) {
                throw invalid("the elements are of type " + header.type() + ", not " + type)
                        .during("read", file.path());
            }
            return header.array(file, type);
        });
    }

    /** {@code check} must take a step with all ranks, so that none writes before all have agreed. */
    private static <A> Mono<FileArray<A>> create(
            ParallelFile file,
            ElementType<A> type,
            ByteOrder order,
            long[] shape,
            BiFunction<CollectiveCall, FileArray<A>, Mono<?>> check) {
        Team team = Team.of(file);
        String kind = "the header of " + type + Arrays.toString(shape) + " (" + order + ")";
        return team.collective("write", kind, call -> {
                    ByteBuffer header = NpyHeader.encode(type, order, Shapes.checked(shape));
                    FileArray<A> array = FileArray.at(file, header.remaining(), type, order, shape);
                    return check.apply(call, array)
                            .then(call.rank() == team.firstAggregator() ? file.write(0, header) : Mono.empty())
                            .thenReturn(array);
                })
                // The same rank sets the size, and on NFS sends the header to the server before others write its page.
                .delayUntil(array -> file.setSize(array.end()));
    }

    private static Mono<NpyHeader> header(ParallelFile file) {
        Team team = Team.of(file);
        int reader = team.firstAggregator();
        return team.collective("read", "the reading of a .npy header", call -> {
            Mono<ByteBuffer> header = call.rank() == reader
                    ? checkedHeader(file).flatMap(bytes -> call.broadcast(reader, bytes, BYTES))
                    : call.broadcast(reader, null, BYTES);
            return header.map(NpyHeader::decode);
        });
    }

    private static Mono<ByteBuffer> checkedHeader(ParallelFile file) {
        ByteBuffer start = ByteBuffer.allocate(NpyHeader.MAX_BYTES);
        // ParallelFile.size would wait for this very call.
        return file.read(0, start)
                .then(Controls.size(FileHandle.Parts.file(file)))
                .map(size -> {
                    NpyHeader header = NpyHeader.decode(start.flip());
                    FileArray<?> array = header.array(file, header.type());
                    if (size < array.end()) {
                        throw new HintIOException(
                                ErrorClass.END_OF_FILE,
                                "the file has " + size + " bytes, but its header describes " + array + ", which needs "
                                        + array.end());
                    }
                    return start.limit(header.length());
                });
    }

    private static void requireEnough(long held, long[] shape) {
        if (held < Shapes.elements(shape)) {
            throw invalid("the ranks' parts have " + held + " elements together, but the array "
                    + Arrays.toString(shape) + " has " + Shapes.elements(shape));
        }
    }
}
