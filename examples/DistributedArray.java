package examples;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * Writes a 3-D array of doubles that is spread over the ranks in blocks, then reads it back spread another way.
 *
 * <p>Arguments: a file and, to run several ranks in this JVM rather than under {@code mpiexec}, their number.
 */
public class DistributedArray {
    private static final long[] SIZES = {48, 50, 64};

    public static void main(String[] args) {
        List<Group> ranks = args.length > 1 ? Group.inProcess(Integer.parseInt(args[1])) : List.of(Group.world());
        try (HintIO io = HintIO.create()) {
            Mono.whenDelayError(
                            ranks.stream().map(rank -> run(io, rank, args[0])).toList())
                    .block();
        } finally {
            Mono.whenDelayError(ranks.stream().map(Group::closeAsync).toList()).block();
        }
        if (ranks.get(0).rank() == 0) {
            System.out.println(ranks.get(0).size() + " rank(s) wrote and read back " + Arrays.toString(SIZES));
        }
    }

    private static Mono<Void> run(HintIO io, Group group, String path) {
        Block written = new Block(group.rank(), grid(group.size()));
        Block slab = new Block(group.rank(), new int[] {1, group.size(), 1});
        ByteBuffer expected = slab.values();
        ByteBuffer read = ByteBuffer.allocateDirect(expected.remaining());
        return io.withFile(
                        group,
                        path,
                        Mode.WRITE.and(Mode.REPLACE),
                        file -> file.writeAll(written.view(), written.values()))
                .then(io.withFile(group, path, Mode.READ, file -> file.readAll(slab.view(), read)))
                .flatMap(count -> read.flip().equals(expected)
                        ? group.barrier()
                        : Mono.error(new IllegalStateException("rank " + group.rank() + " read wrong values")));
    }

    /** The ranks as a 3-D grid: their number's prime factors, dealt to the dimensions in turn. */
    private static int[] grid(int ranks) {
        int[] grid = {1, 1, 1};
        int left = ranks;
        for (int dimension = 2, factor = 2; left > 1; ) {
            if (left % factor == 0) {
                grid[dimension] *= factor;
                left /= factor;
                dimension = (dimension + 2) % 3;
            } else {
                factor++;
            }
        }
        return grid;
    }

    /** One rank's box of the array. */
    private static final class Block {
        private final long[] starts = new long[3];
        private final long[] counts = new long[3];

        Block(int rank, int[] grid) {
            for (int d = 2, rest = rank; d >= 0; rest /= grid[d--]) {
                int place = rest % grid[d];
                starts[d] = SIZES[d] * place / grid[d];
                counts[d] = SIZES[d] * (place + 1) / grid[d] - starts[d];
            }
        }

        View view() {
            return View.subarray(SIZES, counts, starts, Double.BYTES);
        }

        /** Each element holds its index in the whole array. */
        ByteBuffer values() {
            ByteBuffer values = ByteBuffer.allocateDirect((int) view().size()).order(ByteOrder.LITTLE_ENDIAN);
            for (long x = starts[0]; x < starts[0] + counts[0]; x++) {
                for (long y = starts[1]; y < starts[1] + counts[1]; y++) {
                    for (long z = starts[2]; z < starts[2] + counts[2]; z++) {
                        values.putDouble((double) ((x * SIZES[1] + y) * SIZES[2] + z));
                    }
                }
            }
            return values.flip();
        }
    }
}
