package examples;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.Npy;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import java.util.Arrays;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * Writes a 3-D array of doubles that is spread over the ranks in blocks, as a file that {@code numpy.load} opens. Then
 * reads it back, spread block-cyclically.
 *
 * <p>Arguments: a file and, to run several ranks in this JVM rather than under {@code mpiexec}, their number.
 */
public class DistributedArray {
    private static final long[] SHAPE = {48, 50, 64};
    private static final long[] BLOCK_SIZES = {5, 4, 16};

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
            System.out.println(ranks.get(0).size() + " rank(s) wrote and read back " + Arrays.toString(SHAPE));
        }
    }

    private static Mono<Void> run(HintIO io, Group group, String path) {
        int[] grid = ArrayPart.grid(group.size(), SHAPE.length);
        ArrayPart block = ArrayPart.block(SHAPE, grid, group.rank());
        ArrayPart cyclic = ArrayPart.blockCyclic(SHAPE, grid, BLOCK_SIZES, group.rank());
        double[] written = valuesOf(block);
        double[] expected = valuesOf(cyclic);
        double[] read = new double[cyclic.length()];

        Mono<Void> write = io.withFile(
                group, path, Mode.WRITE.and(Mode.REPLACE), file -> Npy.write(file, ElementType.DOUBLE, block, written));
        Mono<double[]> readBack = io.withFile(
                group,
                path,
                Mode.READ,
                file -> Npy.open(file, ElementType.DOUBLE).flatMap(array -> array.readAll(cyclic, read)));
        return write.then(readBack)
                .flatMap(values -> Arrays.equals(values, expected)
                        ? group.barrier()
                        : Mono.error(new IllegalStateException("rank " + group.rank() + " read wrong values")));
    }

    /** Each element holds its index in the whole array. */
    private static double[] valuesOf(ArrayPart part) {
        double[] values = new double[part.length()];
        Arrays.setAll(values, element -> (double) part.flatIndex(element));
        return values;
    }
}
