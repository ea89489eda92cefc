package snippets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.HintIO;
import io.hintio.group.Group;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** What the snippets take for granted. Each test starts in an empty working directory. */
public abstract class Page {
    static final Path HERE = Path.of("").toAbsolutePath();
    static final byte[] CONTENT = new byte[100_000];

    static {
        new Random(1).nextBytes(CONTENT);
    }

    protected final HintIO io = HintIO.create();

    @AfterEach
    protected void clear() throws IOException {
        io.close();
        try (Stream<Path> all = Files.walk(HERE)) {
            for (Path path : all.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    protected static Path file(String name) throws IOException {
        Path path = HERE.resolve(name);
        Files.createDirectories(path.getParent());
        return Files.write(path, CONTENT);
    }

    static ByteBuffer content(int offset, int length) {
        return ByteBuffer.wrap(CONTENT, offset, length);
    }

    /** What the work prints, on either stream. */
    protected static String printed(Runnable work) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setOut(new PrintStream(text, true, UTF_8));
        System.setErr(System.out);
        try {
            work.run();
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        return text.toString(UTF_8);
    }

    /** Runs the work for each item at once, as the ranks of a job run. */
    static <T> void together(List<T> items, Consumer<T> work) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<?> done : items.stream().map(item -> threads.submit(() -> work.accept(item))).toList()) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    static void onRanks(int count, Consumer<Group> work) throws Exception {
        together(Group.inProcess(count), group -> {
            try (group) {
                work.accept(group);
            }
        });
    }
}
