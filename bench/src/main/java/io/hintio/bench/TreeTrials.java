package io.hintio.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Times whole commands on a tree of small files. Each trial gets a mount of its own, or on the local disk a tree of its
 * own, so that it finds nothing that another left in a cache.
 *
 * @param root the checkout
 * @param data the directory that {@code bench/run} has prepared
 */
record TreeTrials(Path root, Path data) {
    private static final int DIRECTORIES = 100;
    private static final int FILES_PER_DIRECTORY = 20;
    static final int FILES = DIRECTORIES * FILES_PER_DIRECTORY;
    private static final int FILE_BYTES = 16 << 10;

    /** Where the tree lies. */
    enum Storage {
        SLOWFS("slowfs"),
        CACHED_SLOWFS("slowfs with caches"),
        CEPHFS("CephFS"),
        LOCAL("local disk");

        final String label;

        Storage(String label) {
            this.label = label;
        }
    }

    /** The kinds of storage to measure on. CephFS is among them if {@code bench/run} could start it. */
    List<Storage> available() {
        return Stream.of(Storage.values())
                .filter(storage -> storage != Storage.CEPHFS || cluster().isRunning())
                .toList();
    }

    /** With {@code again}, it times a second run, which finds nothing to copy. */
    Trial hintioCopy(Storage storage, boolean again) {
        return trial("hintio copy", storage, again, (from, to) -> List.of(command(), "copy", "--recursive", from, to));
    }

    Trial rclone(Storage storage, boolean again) {
        return trial(
                "rclone copy",
                storage,
                again,
                (from, to) -> List.of(
                        "rclone",
                        "copy",
                        "--config=/dev/null",
                        "--transfers=32",
                        "--checkers=32",
                        "--metadata",
                        from,
                        to));
    }

    Trial floorCopy(Storage storage, boolean again) {
        return trial("the floor's copy", storage, again, TreeTrials::floor);
    }

    Trial floorList(Storage storage) {
        return trial("the floor's listing", storage, false, (from, to) -> floor(from));
    }

    private static List<String> floor(String... paths) {
        return asTheCommandRuns(TreeFloor.class, paths);
    }

    /** Starts a program with the flags that {@code hintio copy} has. */
    static List<String> asTheCommandRuns(Class<?> program, String... paths) {
        List<String> words = new ArrayList<>(List.of(Contenders.java(), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        Collections.addAll(words, "-cp", System.getProperty("java.class.path"), program.getName());
        Collections.addAll(words, paths);
        return words;
    }

    Trial cp(Storage storage) {
        return trial("cp -a", storage, false, (from, to) -> List.of("cp", "-a", from, to));
    }

    Trial hintioList(Storage storage) {
        return trial("hintio list", storage, false, (from, to) -> List.of(command(), "list", "--recursive", from));
    }

    Trial find(Storage storage) {
        return trial("find -ls", storage, false, (from, to) -> List.of("find", from, "-ls"));
    }

    private String command() {
        return root.resolve("hintio").toString();
    }

    private Trial trial(String name, Storage storage, boolean again, BiFunction<String, String, List<String>> words) {
        return new Trial(name + (again ? " again" : "") + " on " + storage.label, () -> {
            Path place = Files.createTempDirectory(data, storage.name().toLowerCase(Locale.ROOT));
            Path copy = place.resolve("copy-" + place.getFileName());
            List<String> command = words.apply(place.resolve("tree").toString(), copy.toString());
            if (again) {
                nanosOf(command, storage, place);
            }
            return Trial.Figures.ofRate(FILES * 1e9 / nanosOf(command, storage, place));
        });
    }

    private long nanosOf(List<String> command, Storage storage, Path place) throws IOException, InterruptedException {
        prepare(storage, place);
        try {
            long began = System.nanoTime();
            Programs.output(command);
            return System.nanoTime() - began;
        } finally {
            if (storage != Storage.LOCAL) {
                unmount(place);
            }
        }
    }

    private void prepare(Storage storage, Path place) throws IOException, InterruptedException {
        if (storage == Storage.SLOWFS || storage == Storage.CACHED_SLOWFS) {
            writeTree(backing());
        }
        mount(storage, place);
        if (storage == Storage.LOCAL) {
            writeTree(place);
        } else if (storage == Storage.CEPHFS && writeTree(place)) {
            unmount(place);
            mount(storage, place);
        }
        // Sync first. Otherwise a contender that syncs would also wait for the bytes that the other one left unwritten.
        Programs.output(List.of("sync", "--file-system", data.toString()));
    }

    /** Starts a new client, unless the storage is the local disk. */
    void mount(Storage storage, Path place) throws IOException, InterruptedException {
        if (storage == Storage.CEPHFS) {
            cluster().mount(place);
        } else if (storage != Storage.LOCAL) {
            Programs.output(List.of(
                    "env",
                    storage == Storage.SLOWFS ? "--unset=SLOWFS_CACHE" : "SLOWFS_CACHE=1",
                    data.resolve("slowfs").toString(),
                    backing().toString(),
                    place.toString(),
                    "1000",
                    "1000"));
        }
    }

    private Path backing() throws IOException {
        return Files.createDirectories(data.resolve("tree-backing"));
    }

    private CephCluster cluster() {
        return new CephCluster(root, data.resolve("ceph"));
    }

    static void unmount(Path place) throws IOException, InterruptedException {
        Programs.output(List.of("fusermount3", "-u", place.toString()));
    }

    /** Returns false if the tree was there already. */
    static boolean writeTree(Path place) throws IOException {
        Path tree = place.resolve("tree");
        if (Files.exists(tree)) {
            return false;
        }
        Random random = new Random(1);
        byte[] content = new byte[FILE_BYTES];
        for (int directory = 0; directory < DIRECTORIES; directory++) {
            Path parent = Files.createDirectories(tree.resolve("d" + directory));
            for (int file = 0; file < FILES_PER_DIRECTORY; file++) {
                random.nextBytes(content);
                Files.write(parent.resolve("f" + file), content);
            }
        }
        return true;
    }
}
