package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.FileInfo;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Makes seeded random calls about a few names, and compares each outcome and the tree with those of a map. */
final class NamesExerciser {
    private static final long DIRECTORY = -1;

    private final HintIO io;
    private final Path top;
    private final long seed;
    private final Random random;

    /** Each relative path with its file's size, or {@link #DIRECTORY}. */
    private final NavigableMap<String, Long> model = new TreeMap<>();

    private final List<String> history = new ArrayList<>();

    NamesExerciser(HintIO io, Path top, long seed) {
        this.io = io;
        this.top = top;
        this.seed = seed;
        this.random = new Random(seed);
    }

    void run(int steps) {
        for (int step = 1; step <= steps; step++) {
            step();
            if (step % 10 == 0) {
                assertThat(io.walk(top)
                                .collectMap(
                                        entry -> top.relativize(entry.path()).toString(), NamesExerciser::sizeOf)
                                .block())
                        .as(this::story)
                        .isEqualTo(model);
            }
        }
    }

    private void step() {
        String name = name();
        Path path = top.resolve(name);
        switch (random.nextInt(12)) {
            case 0, 1 ->
                expect(
                        "createDirectories " + name,
                        io.createDirectories(path),
                        lineage(name).noneMatch(this::isFile),
                        () -> lineage(name).forEach(each -> model.put(each, DIRECTORY)));
            case 2, 3, 4 -> write(name, random.nextBoolean());
            case 5 -> expect("delete " + name, io.delete(path), isFile(name), () -> model.remove(name));
            case 6 ->
                expect(
                        "deleteDirectory " + name,
                        io.deleteDirectory(path),
                        isDirectory(name) && below(name).isEmpty(),
                        () -> model.remove(name));
            case 7 ->
                expect("deleteTree " + name, io.deleteTree(path), model.containsKey(name), () -> {
                    below(name).clear();
                    model.remove(name);
                });
            case 8, 9 -> rename(name, name());
            case 10 -> renameIfAbsent(name, name());
            default ->
                assertThat(io.stat(path)
                                .map(NamesExerciser::sizeOf)
                                .onErrorComplete()
                                .block())
                        .as(this::story)
                        .isEqualTo(model.get(name));
        }
    }

    private void write(String name, boolean exclusive) {
        long size = random.nextInt(100);
        Modes mode = exclusive ? Mode.WRITE.and(Mode.REPLACE, Mode.EXCLUSIVE) : Mode.WRITE.and(Mode.REPLACE);
        boolean allowed = hasParent(name) && (exclusive ? !model.containsKey(name) : !isDirectory(name));
        expect(
                "write " + name + " " + mode,
                io.withFile(top.resolve(name), mode, file -> file.write(0, ByteBuffer.allocate((int) size))),
                allowed,
                () -> model.put(name, size));
    }

    private void rename(String from, String to) {
        boolean fits = !model.containsKey(to)
                || (isDirectory(from) ? isDirectory(to) && below(to).isEmpty() : isFile(to));
        boolean allowed =
                model.containsKey(from) && (from.equals(to) || (hasParent(to) && fits && !to.startsWith(from + "/")));
        expect(
                "rename " + from + " " + to,
                io.rename(top.resolve(from), top.resolve(to)),
                allowed,
                () -> move(from, to));
    }

    /** Not every storage can do this for a directory. */
    private void renameIfAbsent(String from, String to) {
        if (!isDirectory(from)) {
            expect(
                    "renameIfAbsent " + from + " " + to,
                    io.renameIfAbsent(top.resolve(from), top.resolve(to)),
                    isFile(from) && hasParent(to) && !model.containsKey(to),
                    () -> move(from, to));
        }
    }

    private void move(String from, String to) {
        Map<String, Long> moved = new TreeMap<>(below(from));
        below(from).clear();
        model.put(to, model.remove(from));
        moved.forEach((name, size) -> model.put(to + name.substring(from.length()), size));
    }

    private void expect(String what, Mono<?> call, boolean allowed, Runnable change) {
        Throwable failure = call.materialize().block(Eventually.PATIENCE).getThrowable();
        history.add(what + (failure == null ? "" : ": " + failure.getMessage()));
        assertThat(failure == null).as(this::story).isEqualTo(allowed);
        if (allowed) {
            change.run();
        }
    }

    private String name() {
        return Stream.generate(() -> random.nextBoolean() ? "a" : "b")
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining("/"));
    }

    /** The name and its directories, from the top down. Each component is one letter. */
    private static Stream<String> lineage(String name) {
        return IntStream.iterate(1, end -> end <= name.length(), end -> end + 2)
                .mapToObj(end -> name.substring(0, end));
    }

    private Map<String, Long> below(String name) {
        return model.subMap(name + "/", name + "0");
    }

    private boolean hasParent(String name) {
        return name.length() == 1 || isDirectory(name.substring(0, name.length() - 2));
    }

    private boolean isDirectory(String name) {
        return model.getOrDefault(name, 0L) == DIRECTORY;
    }

    private boolean isFile(String name) {
        return model.getOrDefault(name, DIRECTORY) != DIRECTORY;
    }

    private static long sizeOf(FileInfo entry) {
        return entry.kind() == FileInfo.Kind.DIRECTORY ? DIRECTORY : entry.size();
    }

    private String story() {
        return "with -Dseed=" + seed + ", after " + history.subList(Math.max(0, history.size() - 15), history.size());
    }
}
