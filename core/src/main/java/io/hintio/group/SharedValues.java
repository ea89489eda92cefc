package io.hintio.group;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.Codec;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The collective calls by which a program's ranks pass values to each other. Each checks its arguments inside the call,
 * so that a refusal reaches all ranks, and puts those that must agree into the call's kind.
 */
record SharedValues(Channel channel) {
    static final Type<String> TEXT = new Type<>("text", Codec.STRING, same -> same);
    static final Type<Long> LONG = new Type<>("long", Codec.LONG, same -> same);

    static final Type<Double> DOUBLE = new Type<>(
            "double",
            Codec.of(
                    (out, value) -> out.writeLong(Double.doubleToRawLongBits(value)),
                    in -> Double.longBitsToDouble(in.readLong())),
            same -> same);

    static final Type<byte[]> BYTES = new Type<>("byte[]", Codec.BYTES, byte[]::clone);

    static final Type<long[]> LONGS = new Type<>(
            "long[]",
            Codec.of((out, values) -> out.reserveLongs(values.length).put(values), in -> {
                LongBuffer longs = in.readLongs();
                long[] values = new long[longs.remaining()];
                longs.get(values);
                return values;
            }),
            long[]::clone);

    static final Type<double[]> DOUBLES = new Type<>(
            "double[]",
            Codec.of(
                    (out, values) -> LONGS.codec.write(
                            out,
                            Arrays.stream(values)
                                    .mapToLong(Double::doubleToRawLongBits)
                                    .toArray()),
                    in -> Arrays.stream(LONGS.codec.read(in))
                            .mapToDouble(Double::longBitsToDouble)
                            .toArray()),
            double[]::clone);

    /** A group of one rank encodes nothing, so {@code copy} keeps its result apart from its argument. */
    record Type<T>(String name, Codec<T> codec, UnaryOperator<T> copy) {}

    <T> Mono<List<T>> allGather(T value, Type<T> type) {
        return channel.collective(
                "allGather of " + type.name,
                call -> call.allGather(type.copy.apply(value), type.codec).map(List::copyOf));
    }

    <T> Mono<T> broadcast(int root, @Nullable T value, Type<T> type) {
        return channel.collective("broadcast of " + type.name + " from rank " + root, call -> {
            if (root < 0 || root >= call.size()) {
                throw new HintIOException(ErrorClass.ARG, "a group of " + call.size() + " has no rank " + root);
            }
            if (call.rank() != root) {
                return call.broadcast(root, null, type.codec);
            }
            if (value == null) {
                throw new HintIOException(ErrorClass.ARG, "the root of a broadcast needs a value, not null");
            }
            return call.broadcast(root, type.copy.apply(value), type.codec);
        });
    }

    Mono<long[]> allReduce(long[] values, Reduction reduction) {
        return allReduce(
                reduction + " of long[" + values.length + "]",
                values,
                LONGS,
                (lower, upper) -> IntStream.range(0, lower.length)
                        .mapToLong(i -> reduction.of(lower[i], upper[i]))
                        .toArray());
    }

    Mono<double[]> allReduce(double[] values, Reduction reduction) {
        return allReduce(
                reduction + " of double[" + values.length + "]",
                values,
                DOUBLES,
                (lower, upper) -> IntStream.range(0, lower.length)
                        .mapToDouble(i -> reduction.of(lower[i], upper[i]))
                        .toArray());
    }

    Mono<Long> exclusiveSum(long value) {
        return channel.collective(
                "exclusiveSum",
                call -> call.allGather(value, Codec.LONG).map(all -> {
                    // Every rank makes every sum, so that an overflow fails the call on all.
                    long[] below = new long[all.size()];
                    for (int rank = 1; rank < below.length; rank++) {
                        below[rank] = Reduction.SUM.of(below[rank - 1], all.get(rank - 1));
                    }
                    return below[call.rank()];
                }));
    }

    private <T> Mono<T> allReduce(String what, T values, Type<T> type, BinaryOperator<T> combiner) {
        return channel.collective(
                "allReduce to the " + what, call -> call.allReduce(type.copy.apply(values), type.codec, combiner));
    }
}
