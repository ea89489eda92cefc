package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;

import io.hintio.HintIO;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import reactor.core.publisher.Flux;

/** Makes many copies of one file at once. Takes a directory, their number and the file's size. */
final class Copies {
    private Copies() {}

    public static void main(String[] args) throws IOException {
        Path directory = Path.of(args[0]);
        int copies = Integer.parseInt(args[1]);
        Path source = Files.write(directory.resolve("source"), Fixtures.randomBytes(Integer.parseInt(args[2]), 1));
        try (HintIO io = HintIO.create()) {
            Flux.range(0, copies)
                    .flatMap(
                            i -> io.withFile(
                                    source.toString(),
                                    READ,
                                    in -> io.withFile(
                                            directory.resolve("copy" + i).toString(),
                                            WRITE.and(CREATE),
                                            out -> out.write(i % 4 == 0 ? in.stream() : in.scan(buffer -> buffer)))),
                            copies)
                    .blockLast();
        }
        int identical = 0;
        for (int i = 0; i < copies; i++) {
            Path copy = directory.resolve("copy" + i);
            identical += Files.mismatch(source, copy) < 0 ? 1 : 0;
            Files.delete(copy);
        }
        System.out.println(identical + " identical");
    }
}
