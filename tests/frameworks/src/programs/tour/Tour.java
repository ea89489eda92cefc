package example;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Uses, in the working directory, each part of hintio that a library of the host's could break. */
public class Tour {
    public static void main(String[] args) throws Exception {
        List<Group> overTcp = connectTwoRanks();
        try (HintIO io = HintIO.create()) {
            System.out.println(io.components().block().stream()
                    .map(ComponentInfo::name)
                    .sorted()
                    .toList());
            for (String driver : List.of("uring", "posix", "nio")) {
                System.out.println(driver + ": " + copyWith(io, driver));
            }
            System.out.println("threads: " + writeTogether(io, Group.inProcess(2)));
            System.out.println("tcp: " + writeTogether(io, overTcp));
            Path provided =
                    Path.of(URI.create("hintio://" + Path.of("nio").toUri().getRawPath()));
            System.out.println("provider: " + Files.readString(provided));
            System.out.println("names: " + io.walk(Path.of(".")).count().block());
        }
    }

    private static List<Group> connectTwoRanks() {
        Settings loopback = Settings.fromEnvironment().with("HINTIO_GROUP_ADDRESS", "127.0.0.1");
        List<CompletableFuture<String>> lines = List.of(new CompletableFuture<>(), new CompletableFuture<>());
        IntFunction<Group> connect = rank -> Group.connect(
                rank,
                2,
                line -> {
                    lines.get(rank).complete(line);
                    return lines.stream().map(CompletableFuture::join).toList();
                },
                loopback);
        CompletableFuture<Group> second = lines.get(0).thenApplyAsync(firstListens -> connect.apply(1));
        return List.of(connect.apply(0), second.join());
    }

    private static String copyWith(HintIO io, String driver) {
        Info info = Info.of("hintio_driver", driver);
        io.withFile("source", WRITE.and(CREATE), info, file -> file.write(Mono.just(UTF_8.encode("copied"))))
                .then(io.withFile(
                        "source",
                        READ,
                        info,
                        in -> io.withFile(
                                driver,
                                WRITE.and(CREATE),
                                info,
                                out -> out.write(in.scan(buffer -> buffer)).then(out.sync()))))
                .block();
        return text(io, driver);
    }

    private static String writeTogether(HintIO io, List<Group> ranks) {
        Flux.fromIterable(ranks)
                .flatMap(rank -> io.withFile(
                                rank,
                                "shared",
                                WRITE.and(REPLACE),
                                file -> file.writeAll(
                                        View.strided(rank.rank(), 1, 2, 3),
                                        UTF_8.encode(String.valueOf(rank.rank()).repeat(3))))
                        .then(rank.closeAsync()))
                .blockLast();
        return text(io, "shared");
    }

    private static String text(HintIO io, String name) {
        ByteBuffer bytes = ByteBuffer.allocate(100);
        io.withFile(name, READ, file -> file.read(0, bytes)).block();
        return UTF_8.decode(bytes.flip()).toString();
    }
}
