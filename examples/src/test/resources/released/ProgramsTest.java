import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The whole programs. It is in the unnamed package, as the README's program is. */
class ProgramsTest extends snippets.Page {
    @Test
    void countBytes() throws IOException {
        String[] args = {file("data").toString()};

        assertThat(printed(() -> CountBytes.main(args))).isEqualTo("100000 bytes\n");
        assertThat(printed(() -> examples.CountBytes.main(args))).isEqualTo("100000 bytes\n");
    }

    @Test
    void greeting() {
        assertThat(printed(() -> examples.Greeting.main(new String[] {"hello.txt"}))).isEqualTo("storage\n");
        assertThat(Path.of("hello.txt")).hasContent("Hello, storage");
    }

    @Test
    void distributedArray() {
        assertThat(printed(() -> examples.DistributedArray.main(new String[] {"array.npy", "6"})))
                .isEqualTo("6 rank(s) wrote and read back [48, 50, 64]\n");
    }

    @Test
    void aCheckpointIsRestoredFromItsPartner() throws IOException {
        examples.Checkpoint.main(new String[] {"save"});
        Files.delete(Path.of("../a/ckpt/0"));

        assertThat(printed(() -> examples.Checkpoint.main(new String[] {"load"})))
                .endsWith("local:ckpt/0 is as it was saved\n");
    }

    @Test
    void theHintFileApplies() {
        assertThat(io.hints("data").block().get("ind_rd_buffer_size").orElseThrow().value()).isEqualTo("1048576");
    }
}
