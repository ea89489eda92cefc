package examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import reactor.core.publisher.Mono;

/** Writes a file, and then reads a part of it. */
public class Greeting {
    public static void main(String[] args) {
        try (HintIO io = HintIO.create()) {
            ByteBuffer text = UTF_8.encode("Hello, storage");
            ByteBuffer word = ByteBuffer.allocate(7);

            Mono<Long> write = io.withFile(args[0], Mode.WRITE.and(Mode.REPLACE), file -> file.write(0, text));
            Mono<Long> read = io.withFile(args[0], Mode.READ, file -> file.readFully(7, word));

            write.then(read).block(); // no I/O happens before this line
            System.out.println(UTF_8.decode(word.flip()));
        }
    }
}
