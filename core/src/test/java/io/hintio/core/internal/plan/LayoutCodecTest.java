package io.hintio.core.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.HintIOException;
import io.hintio.core.RandomViews;
import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.MessageReader;
import io.hintio.group.internal.MessageWriter;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutCodecTest {
    @Test
    void aDecodedViewHasTheSameBytes() {
        for (int seed = 0; seed < 500; seed++) {
            RandomViews.Modelled shape = RandomViews.next(new Random(seed));
            ByteBuffer message = encoded(Layout.of(shape.view()));

            Layout decoded = MessageReader.decode(message, LayoutCodec.CODEC);

            assertThat(LongStream.range(0, decoded.size())
                            .map(decoded::fileOffset)
                            .toArray())
                    .as("seed %d", seed)
                    .isEqualTo(shape.offsets());
        }
    }

    @Test
    void aRegularViewStaysADescriptor() {
        long[] sizes = {1 << 20, 1 << 20, 1 << 19};
        Layout box = Layout.of(View.subarray(sizes, new long[] {9999, 9999, 9999}, new long[] {1, 2, 3}, 8));
        Layout domain = FileDomains.roundRobin(4, 1 << 20).domain(1, new Range(0, box.end()));

        assertThat(encoded(LayoutCodec.neededIn(domain, box)).remaining()).isLessThan(128);
    }

    @Test
    void aListSendsOnlyThePiecesInTheReceiversDomain() {
        Layout list = Layout.of(View.of(View.strided(0, 10, 100, 1000).ranges().toList()));
        Range span = new Range(0, 100_000);

        for (FileDomains domains :
                new FileDomains[] {FileDomains.even(4, 0, StripeMap.uniform(1, 1)), FileDomains.roundRobin(4, 500)}) {
            ByteBuffer message = encoded(LayoutCodec.neededIn(domains.domain(2, span), list));
            assertThat(message.remaining()).isBetween(250 * 16, 250 * 16 + 64);
        }
    }

    static Stream<long[]> malformed() {
        return Stream.of(
                new long[] {},
                new long[] {9},
                new long[] {1, -1, 4},
                new long[] {1, Long.MAX_VALUE, 4},
                new long[] {2, Integer.MAX_VALUE},
                new long[] {2, 2, 10, 12, 0, 5, 10},
                new long[] {2, 2, 10, 20, 0, 5, 5},
                new long[] {2, 2, -10, 20, 0, 5, 10},
                new long[] {2, 2, 10, Long.MAX_VALUE, 0, 5, 10},
                new long[] {2, 1, 10, 0, 5},
                new long[] {1, 0, 8, 0},
                new long[] {3, 1, 0, 8, 4, 2},
                new long[] {4, 1, 0, 8, 4, 5, 0},
                LongStream.generate(() -> 3).limit(100_000).toArray());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("malformed")
    void aMalformedMessageIsRefused(long[] words) {
        ByteBuffer message = MessageWriter.encode(
                words, Codec.of((out, all) -> out.reserveLongs(all.length).put(all), in -> words));

        assertThatThrownBy(() -> MessageReader.decode(message, LayoutCodec.CODEC))
                .isInstanceOf(HintIOException.class)
                .hasMessageContaining("malformed message");
    }

    private static ByteBuffer encoded(Layout layout) {
        return MessageWriter.encode(layout, LayoutCodec.CODEC);
    }
}
