package io.hintio.groups.mpi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.nio.ByteBuffer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What each rank runs in {@link MpiFileTest}. */
final class FileProgram {
    private FileProgram() {}

    public static void main(String[] arguments) {
        try (Group group = Group.world();
                HintIO io = HintIO.create()) {
            Info own = Info.of("cb_buffer_size", (1 + group.rank()) + "M");
            io.open(group, arguments[0], Mode.WRITE.and(Mode.CREATE), own)
                    .doOnError(HintIOException.class, refusal -> System.out.print(refusal.errorClass() + "\n"))
                    .onErrorComplete()
                    .block();
            io.withFile(group, arguments[0], Mode.READ_WRITE.and(Mode.REPLACE), file -> write(file, group))
                    .block();
        }
    }

    /** An ordered line, an interleaved line, and then lines in any order. */
    private static Mono<Void> write(ParallelFile file, Group group) {
        int ranks = group.size();
        String digit = String.valueOf(group.rank());
        return file.sharedPointer()
                .writeOrdered(text(digit + (group.rank() == ranks - 1 ? "\n" : "")))
                .then(file.setView(View.strided(ranks + 1 + group.rank(), 1, ranks)))
                .then(file.pointer().writeAll(text(digit + digit + (group.rank() == 0 ? "\n" : ""))))
                .then(file.setView(View.contiguous(0)))
                .then(file.setAtomic(true))
                .then(file.sharedPointer().seekToEnd())
                .thenMany(Flux.range(0, 50).flatMap(i -> file.sharedPointer().write(text(digit + "/" + i + "\n"))))
                .then(file.sync());
    }

    private static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(US_ASCII));
    }
}
