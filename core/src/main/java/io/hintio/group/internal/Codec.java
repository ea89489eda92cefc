package io.hintio.group.internal;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Turns a value into message bytes and back. A group of one rank never calls it. */
public interface Codec<T> {
    Codec<Long> LONG = of((out, value) -> out.writeLong(value), in -> in.readLong());
    Codec<String> STRING = of((out, value) -> out.writeString(value), in -> in.readString());
    Codec<byte[]> BYTES = of((out, values) -> out.writeBytes(ByteBuffer.wrap(values)), in -> {
        ByteBuffer shared = in.readBytes();
        byte[] own = new byte[shared.remaining()];
        shared.get(own);
        return own;
    });

    void write(MessageWriter out, T value);

    T read(MessageReader in);

    static <T> Codec<T> of(BiConsumer<MessageWriter, T> writer, Function<MessageReader, T> reader) {
        return new Codec<>() {
            @Override
            public void write(MessageWriter out, T value) {
                writer.accept(out, value);
            }

            @Override
            public T read(MessageReader in) {
                return reader.apply(in);
            }
        };
    }

    /** The codec of a value that may be absent. */
    default Codec<Optional<T>> optional() {
        return of(
                (out, value) -> {
                    out.writeBoolean(value.isPresent());
                    value.ifPresent(present -> write(out, present));
                },
                in -> in.readBoolean() ? Optional.of(read(in)) : Optional.empty());
    }
}
