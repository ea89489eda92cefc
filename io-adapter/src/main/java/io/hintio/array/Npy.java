package io.hintio.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.MessageReader;
import io.hintio.group.internal.MessageWriter;
import io.hintio.internal.array.Gaps;
import io.hintio.internal.array.Shapes;
import io.hintio.internal.array.Tally;
import io.hintio.internal.collective.Team;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.FileHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Mono;

/**
 * Reads and writes NumPy's {@code .npy} format: a short header, and then the elements of one array.
 *
 * <p>On a file that a group opened, every method is collective. Each behaves as {@link ParallelFile} describes: work
 * starts at each subscription, signals come on the file's event loop, and a cancel breaks the group. The methods that
 * write consist of several collective calls, so wait for one to end before making another collective call on the file.
 * Open the file in mode {@code REPLACE} if no reader may see it half written. Writing refuses the mode {@code APPEND}.
 */
public final class Npy {
    private static final Codec<ByteBuffer> BYTES = Codec.of(MessageWriter::writeBytes, MessageReader::readBytes);

    private Npy() {}

    /**
     * Writes a whole {@code .npy} file, little-endian, to which each rank contributes its part. The header comes
     * last, so a job that fails leaves no file that looks valid. {@code values} is lent as {@link FileArray} describes. If
     * the parts leave a gap, it fails with {@code ARG} and writes nothing.
     */
    public static <A> Mono<Void> write(ParallelFile file, ElementType<A> type, ArrayPart part, A values) {
        return writeWhole(file, type, part, values);
    }

    /** As {@link #write(ParallelFile, ElementType, ArrayPart, Object)}, from a buffer as {@link FileArray} describes. */
    public static Mono<Void> write(ParallelFile file, ElementType<?> type, ArrayPart part, ByteBuffer values) {
        return writeWhole(file, type, part, values);
    }

    /**
     * Writes the header, gives the file its final size and emits the array, whose elements can then be written in any
     * number of calls. Elements that nobody writes keep the file's bytes, which in a new file are zeros. Ranks that
     * give different arguments get {@code NOT_SAME}.
     */
    public static <A> Mono<FileArray<A>> create(
            ParallelFile file, ElementType<A> type, ByteOrder order, long... shape) {
        return begin(file, type, order, shape.clone(), header -> header, (call, array) -> call.barrier());
    }

    /**
     * Reads the header and emits the array that it describes. One rank reads it and tells the others. The file may have
     * either byte order, and may be in Fortran order: a part's Java array is in row-major order in every case.
     *
     * <p>It fails with {@code BAD_FILE} if the header is malformed or longer than 10,000 bytes, with
     * {@code UNSUPPORTED_OPERATION} if the format's version is unknown or the elements are of no {@link ElementType},
     * and with {@code END_OF_FILE} if the file is shorter than its header says.
     */
    public static Mono<FileArray<?>> open(ParallelFile file) {
        return header(file).map(header -> header.array(file, header.type()));
    }

    /**
     * As {@link #open(ParallelFile)}, and fails with {@code ARG} if the elements are of another type. {@code FLOAT} also
     * opens half floats, and the result's type is then {@code HALF_FLOAT}.
     */
    @SuppressWarnings("unchecked") // Both kinds of float are held in a float[].
    public static <A> Mono<FileArray<A>> open(ParallelFile file, ElementType<A> type) {
        return header(file).map(header -> {
            if (type.equals(ElementType.FLOAT) && header.type().equals(ElementType.HALF_FLOAT)) {
                return header.array(file, (ElementType<A>) header.type());
            }
            if (!header.type().code().equals(type.code())) {
                throw invalid("the elements are of type " + header.type() + ", not " + type)
                        .during("read", file.path());
            }
            return header.array(file, type);
        });
    }

    private static <A> Mono<Void> writeWhole(ParallelFile file, ElementType<A> type, ArrayPart part, Object values) {
        long[] shape = part.shape();
        UnaryOperator<ByteBuffer> blank = header -> ByteBuffer.allocate(header.remaining());
        return begin(file, type, ByteOrder.LITTLE_ENDIAN, shape, blank, (call, array) -> {
                    array.checked(true, part, values);
                    Layout own = Layout.of(part.view(1));
                    return call.allReduce(Tally.of(own), Tally.CODEC, Tally::plus)
                            .map(all -> new Gaps(0, Shapes.elements(shape), all, List.of(own)))
                            .flatMap(gaps -> gaps.refuse(call, "the array", shape));
                })
                .delayUntil(array -> array.together(true, part, values))
                .flatMap(array -> finish(file, NpyHeader.encode(type, array.order(), shape)));
    }

    /**
     * Writes what {@code start} makes of the header, and sets the file's size. {@code check} must include a collective
     * step, so that no rank writes before all have agreed on the header.
     */
    private static <A> Mono<FileArray<A>> begin(
            ParallelFile file,
            ElementType<A> type,
            ByteOrder order,
            long[] shape,
            UnaryOperator<ByteBuffer> start,
            BiFunction<CollectiveCall, FileArray<A>, Mono<?>> check) {
        Team team = Team.of(file);
        String kind = "the header of " + type + Arrays.toString(shape) + " (" + order + ")";
        return team.collective("write", kind, call -> {
                    team.refuseAppend();
                    ByteBuffer header = NpyHeader.encode(type, order, Shapes.checked(shape));
                    FileArray<A> array = FileArray.at(file, header.remaining(), type, order, shape);
                    return check.apply(call, array)
                            .then(
                                    call.rank() == team.firstAggregator()
                                            ? team.writeInCall(0, start.apply(header))
                                            : Mono.empty())
                            .thenReturn(array);
                })
                // The rank that wrote the header also sets the size. On NFS that flushes the header to the server
                // before other ranks write to the same page.
                .delayUntil(array -> file.setSize(array.end()));
    }

    private static Mono<Void> finish(ParallelFile file, ByteBuffer header) {
        Team team = Team.of(file);
        return team.collective(
                "write",
                "the end of a .npy file",
                call -> call.rank() == team.firstAggregator()
                        ? team.writeInCall(0, header).then()
                        : Mono.<Void>empty());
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
        // ParallelFile.size waits for the collective calls in flight, so it would wait for this one for ever.
        return Team.of(file)
                .readInCall(0, start)
                .then(ControlOperations.size(FileHandle.Parts.file(file)))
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
}
