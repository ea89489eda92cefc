package io.hintio.internal.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.View;
import io.hintio.internal.memory.BufferMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MergeTest {
    @Test
    void anyPiecesGiveTheirBytesInTheOrderOfTheFileOrAreRefusedIfTheyOverlap() {
        int merged = 0;
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            List<Piece> pieces = randomPieces(random);
            SortedMap<Long, Byte> expected = new TreeMap<>();
            pieces.forEach(piece -> expected.putAll(bytesByOffset(piece, random)));

            if (expected.size()
                    < pieces.stream().mapToLong(piece -> piece.view().size()).sum()) {
                assertThatThrownBy(() -> Merge.of(pieces), "seed %d", seed).hasMessageContaining("overlap");
            } else {
                assertThat(bytesByOffset(Merge.of(pieces).get(0).get(), random))
                        .as("seed %d", seed)
                        .isEqualTo(expected);
                merged++;
            }
        }
        assertThat(merged).isBetween(1000, 2900);
    }

    @Test
    void seriesOfDifferentLengthsBecomeOneShortViewHoweverLongTheyAre() {
        List<Supplier<Piece>> merged = Merge.of(List.of(
                pieceOf(View.strided(0, 1, 5, 3_000_000)),
                pieceOf(View.strided(5_000_002, 1, 5, 3_000_000)),
                pieceOf(View.contiguous(500_003, 2))));

        assertThat(merged).hasSize(1);
        assertThat(merged.get(0).get().view().size()).isEqualTo(6_000_002);
        assertThat(merged.get(0).get().layout().words()).isLessThan(200);
    }

    @Test
    void veryManyStretchesThatDoNotRecurTogetherBecomeSeveralPieces() {
        List<Piece> pieces = List.of(pieceOf(View.strided(0, 1, 4, 600_000)), pieceOf(View.strided(1, 1, 6, 400_000)));
        Random random = new Random(1);
        SortedMap<Long, Byte> expected = new TreeMap<>();
        pieces.forEach(piece -> expected.putAll(bytesByOffset(piece, random)));

        List<Supplier<Piece>> merged = Merge.of(pieces);

        SortedMap<Long, Byte> found = new TreeMap<>();
        merged.forEach(piece -> found.putAll(bytesByOffset(piece.get(), random)));
        assertThat(merged).hasSize(2);
        assertThat(found.equals(expected)).isTrue();
    }

    /** Most keep to a column of their own in rows of one length. */
    private static List<Piece> randomPieces(Random random) {
        int count = random.nextInt(2, 6);
        int row = 8 * count + random.nextInt(3);
        List<Piece> pieces = new ArrayList<>();
        for (int column = 0; column < count; column++) {
            long corner = 8L * column + (random.nextInt(8) == 0 ? 5 : 0) + (long) row * random.nextInt(30);
            View cell = random.nextBoolean() ? View.contiguous(0, random.nextInt(1, 9)) : View.strided(0, 2, 3, 3);
            View whole = cell.repeated(random.nextInt(8) == 0 ? 2L * row : row, random.nextInt(1, 80))
                    .displacedBy(corner);
            long skipped = random.nextInt(3) == 0 ? random.nextLong(whole.size()) : 0;
            pieces.add(pieceOf(
                    whole.slice(skipped, skipped == 0 ? whole.size() : random.nextLong(whole.size() - skipped) + 1)));
        }
        return pieces;
    }

    private static Piece pieceOf(View view) {
        byte[] bytes = new byte[(int) view.size()];
        new Random(view.fileOffset(0)).nextBytes(bytes);
        return new Piece(view, BufferMemory.own(ByteBuffer.wrap(bytes)));
    }

    /** It copies in portions of any length, as a transfer may. */
    private static SortedMap<Long, Byte> bytesByOffset(Piece piece, Random random) {
        ByteBuffer bytes = ByteBuffer.allocate((int) piece.memory().length());
        for (int at = 0, length; at < bytes.capacity(); at += length) {
            length = Math.min(bytes.capacity() - at, random.nextInt(1, 100));
            piece.memory().copyTo(at, bytes, at, length);
        }
        SortedMap<Long, Byte> found = new TreeMap<>();
        LongStream.range(0, piece.view().size())
                .forEach(at -> found.put(piece.view().fileOffset(at), bytes.get((int) at)));
        return found;
    }
}
