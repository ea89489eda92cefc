package snippets;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class GroupsTest extends Page {
    private static final int BLOCK = 4096;

    @Test
    void theWorld() {
        ByteBuffer data = content(0, 2 * BLOCK);
// From groups.md:
try (Group group = Group.world(); HintIO io = HintIO.create()) {
    View mine = View.strided(group.rank() * 4096L, 4096, group.size() * 4096L);
    io.withFile(group, "/scratch/run.dat", Mode.WRITE.and(Mode.REPLACE),
            file -> file.writeAll(mine, data)).block();
}
// End.
        assertThat(Path.of("run.dat")).hasBinaryContent(Arrays.copyOf(CONTENT, 2 * BLOCK));
    }

    @Test
    void theTasksOfAFramework() throws Exception {
        String path = "out.dat";
        String[] said = new String[2];
        CyclicBarrier barrier = new CyclicBarrier(2);
        together(List.of(new Task(0, said, barrier), new Task(1, said, barrier)), task -> {
            View mine = View.contiguous(task.index() * BLOCK, BLOCK);
            ByteBuffer data = content(task.index() * BLOCK, BLOCK);
// From groups.md:
try (Group group = Group.connect(task.index(), task.count(), task::allGather)) {
    io.withFile(group, path, WRITE.and(REPLACE), file -> file.writeAll(mine, data)).block();
}
// End.
        });
        assertThatTheBlocksAreInOrder(2);
    }

    @Test
    void ranksInOneProcess() {
// From groups.md:
List<Group> ranks = Group.inProcess(2);
Mono.whenDelayError(ranks.stream()
        .map(rank -> io.withFile(rank, "out.dat", WRITE.and(CREATE), file -> file.writeAll(viewOf(rank), dataOf(rank))))
        .toList()).block();
// End.
        Mono.when(ranks.stream().map(Group::closeAsync).toList()).block();
        assertThatTheBlocksAreInOrder(4);
    }

    @Test
    void aStridedView() throws Exception {
        onRanks(2, group -> {
            ByteBuffer buffer = dataOf(group);
// From parallel-io.md:
View mine = View.strided(group.rank() * 4096L, 4096, group.size() * 4096L); // every P-th block
Mono<Long> written = io.withFile(group, "out.dat", WRITE.and(CREATE), file -> file.writeAll(mine, buffer));
// End.
            assertThat(written.block()).isEqualTo(2 * BLOCK);
        });
        assertThatTheBlocksAreInOrder(4);
    }

    private static View viewOf(Group rank) {
        return View.strided(rank.rank() * BLOCK, BLOCK, 2 * BLOCK);
    }

    private static ByteBuffer dataOf(Group rank) {
        return ByteBuffer.allocate(2 * BLOCK)
                .put(content(rank.rank() * BLOCK, BLOCK))
                .put(content((rank.rank() + 2) * BLOCK, BLOCK))
                .flip();
    }

    private static void assertThatTheBlocksAreInOrder(int blocks) {
        assertThat(Path.of("out.dat")).hasBinaryContent(Arrays.copyOf(CONTENT, blocks * BLOCK));
    }

    private record Task(int index, String[] said, CyclicBarrier barrier) {
        int count() {
            return said.length;
        }

        List<String> allGather(String mine) {
            try {
                said[index] = mine;
                barrier.await();
                List<String> all = List.of(said);
                barrier.await();
                return all;
            } catch (Exception broken) {
                throw new IllegalStateException(broken);
            }
        }
    }
}
