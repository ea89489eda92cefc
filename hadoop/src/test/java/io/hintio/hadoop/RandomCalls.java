package io.hintio.hadoop;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.hintio.testing.Child;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Makes up calls for a differential test. It looks at the stock side's tree, and leaves out each call that docs/hadoop.md
 * lists as one where stock destroys or silently changes something. {@code SparedDataTest} has those.
 */
final class RandomCalls {
    private static final List<String> NAMES = List.of("a", "b", "c", "t=1:2", "x y%3A#?");
    private static final List<Integer> MODES = List.of(0700, 0750, 0777, 0644, 0600, 01777, 0555, 0755);

    private final Random random;
    private final Twin stock;
    private final Peer peer;
    private final boolean checksummed;
    private final List<String> names;

    /** Readers whose buffers may hold bytes that have been changed since. How many is each file system's own affair. */
    private final boolean[] outdated = new boolean[Twin.STREAMS];

    record Step(String text, Twin.Call call) {}

    /** What is compared. */
    enum Peer {
        /** The two raw file systems. */
        RAW,
        /** hintio without checksums and Hadoop's raw one, but for what that and {@code LocalFileSystem} disagree on. */
        RAW_WITHOUT_SUMS,
        /** hintio as it comes and {@code LocalFileSystem}, which cannot append, truncate or spell a colon. */
        LOCAL
    }

    RandomCalls(Random random, Twin stock, Peer peer) {
        this.random = random;
        this.stock = stock;
        this.peer = peer;
        this.checksummed = peer != Peer.RAW;
        this.names = NAMES.stream()
                .filter(name -> peer != Peer.LOCAL || !name.contains(":"))
                .toList();
    }

    Step next() throws IOException {
        Step step;
        do {
            int kind = random.nextInt(10);
            step = kind < 3
                    ? look(name())
                    : kind < 6
                            ? change(name())
                            : kind < 9 ? onStream(random.nextInt(Twin.STREAMS)) : behindItsBack(name());
        } while (step == null);
        return step;
    }

    private String name() throws IOException {
        List<Path> existing = Twin.entries(stock.root).stream()
                .filter(entry -> !entry.toString().endsWith(".crc"))
                .toList();
        String known = stock.root
                .relativize(existing.get(random.nextInt(existing.size())))
                .toString();
        if (!known.isEmpty() && random.nextBoolean()) {
            return known;
        }
        String name = (known.isEmpty() ? "" : known + "/") + pick(names);
        return random.nextInt(5) == 0 ? name + "/" + pick(names) : name;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Step look(String name) throws IOException {
        int way = random.nextInt(4);
        Path path = stock.root.resolve(name);
        int kind = random.nextInt(9);
        if (kind >= 3 && hidesEntries()) {
            return null;
        }
        return switch (kind) {
            case 0 -> new Step("exists " + name, side -> side.fs.exists(side.path(name, way)));
            case 1, 2 -> new Step("status " + name, side -> side.fs.getFileStatus(side.path(name, way)));
            case 3, 4 -> new Step("list " + name, side -> side.fs.listStatus(side.path(name, way)));
            case 5 ->
                hasLinkedDirectory(path)
                        ? null
                        : new Step("files " + name, side -> side.fs.listFiles(side.path(name, way), way != 1));
            case 6 ->
                hasLinkedDirectory(path)
                        ? null
                        : new Step(
                                "summary " + name,
                                side -> side.fs
                                        .getContentSummary(side.path(name, way))
                                        .getFileCount());
            // Stock's glob cannot parse a colon.
            case 7 ->
                name.contains(":") || hasColon()
                        ? null
                        : new Step("glob " + name, side -> side.fs.globStatus(side.path(name + "*/*", way)));
            // Stock sees a link only under a bare absolute path, runs a process for it, and cannot parse a colon.
            default ->
                random.nextInt(8) != 0
                                || name.contains(":")
                                || (Files.isSymbolicLink(path)
                                        && Files.readSymbolicLink(path)
                                                .toString()
                                                .contains(":"))
                        ? null
                        : new Step("link status " + name, side -> {
                            FileStatus status = side.fs.getFileLinkStatus(side.path(name, 0));
                            return new Object[] {status, status.isSymlink()};
                        });
        };
    }

    private Step change(String name) throws IOException {
        int way = random.nextInt(4);
        int number = random.nextInt(9000);
        boolean flag = random.nextBoolean();
        FsPermission permission = new FsPermission(pick(MODES).shortValue());
        return switch (random.nextInt(12)) {
            case 0, 1 -> new Step("mkdirs " + name, side -> side.fs.mkdirs(side.path(name, way)));
            case 2 ->
                new Step("mkdirs " + permission + " " + name, side -> side.fs.mkdirs(side.path(name, way), permission));
            case 3, 4 -> new Step("delete " + flag + " " + name, side -> side.fs.delete(side.path(name, way), flag));
            // The process that stock runs for this has all of root's rights again.
            case 5 ->
                hidesEntries()
                        ? null
                        : new Step("chmod " + permission + " " + name, side -> {
                            try {
                                side.fs.setPermission(side.path(name, way), permission);
                                return "set";
                            } catch (IOException refused) {
                                // Stock's class depends on whether it has its native library or runs chmod.
                                return "refused";
                            }
                        });
            // Stock opens a file to set its times, so it waits for ever on a pipe.
            case 6 ->
                isPipe(name)
                        ? null
                        : new Step("times " + name, side -> {
                            side.fs.setTimes(side.path(name, way), flag ? number + 1 : -1, number);
                            return "";
                        });
            case 7 ->
                isPipe(name) || peer == Peer.LOCAL
                        ? null
                        : overwriting(new Step(
                                "truncate " + number + " " + name,
                                side -> side.fs.truncate(side.path(name, way), number)));
            default -> {
                String target = name();
                yield new ComparableRenames(stock, checksummed, hidesEntries()).include(name, target)
                        ? new Step(
                                "rename " + name + " to " + target,
                                side -> side.fs.rename(side.path(name, way), side.path(target, 0)))
                        : null;
            }
        };
    }

    private Step onStream(int slot) throws IOException {
        String name = name();
        if (peer == Peer.LOCAL) {
            FsPermission mode = new FsPermission(pick(MODES).shortValue());
            return isPipe(name) ? null : new SummedCalls(random, stock).next(name, mode);
        }
        int way = random.nextInt(4);
        int offset = random.nextInt(12_000) - 100;
        int length = random.nextInt(1 << random.nextInt(15));
        boolean flag = random.nextBoolean();
        byte[] bytes = Fixtures.randomBytes(length, offset);
        FsPermission permission = new FsPermission(pick(MODES).shortValue());
        int kind = random.nextInt(16);
        if ((kind < 6 && isPipe(name)) || (kind >= 6 && (kind < 9 ? stock.writers : stock.readers)[slot] == null)) {
            return null;
        }
        String stream = " #" + slot + " ";
        return switch (kind) {
            case 0, 1 ->
                overwriting(writer(
                        slot, "create " + flag + stream + name, side -> side.fs.create(side.path(name, way), flag)));
            case 2 ->
                overwriting(writer(
                        slot,
                        "create " + permission + stream + name,
                        side -> side.fs.create(
                                side.path(name, way), permission, flag, 4096, (short) 1, 1 << 20, null)));
            case 3 -> writer(slot, "append" + stream + name, side -> side.fs.append(side.path(name, way)));
            case 4, 5 -> {
                outdated[slot] = false;
                yield new Step("open" + stream + name, side -> {
                    org.apache.hadoop.io.IOUtils.closeStream(side.readers[slot]);
                    side.readers[slot] = null;
                    side.readers[slot] = side.fs.open(side.path(name, way));
                    return "";
                });
            }
            // When unflushed bytes show is each file system's own affair.
            case 6, 7, 8 ->
                changingInPlace(slot, new Step("write" + stream + length, side -> {
                    side.writers[slot].write(bytes);
                    side.writers[slot].hflush();
                    return side.writers[slot].getPos();
                }));
            case 9, 10 ->
                new Step("read at" + stream + offset + "+" + length, side -> {
                    byte[] read = new byte[length];
                    return side.readers[slot].read(offset, read, 0, length) + " #" + Arrays.hashCode(read);
                });
            case 11 ->
                checksummed && offset > 0
                        ? null
                        : new Step("seek" + stream + offset, side -> {
                            side.readers[slot].seek(offset);
                            return side.readers[slot].getPos();
                        });
            case 12 ->
                checksummed
                        ? null
                        : new Step(
                                "skip" + stream + offset,
                                side -> side.readers[slot].skip(offset) + " to " + side.readers[slot].getPos());
            case 13 -> outdated[slot] ? null : new Step("available" + stream, side -> side.readers[slot].available());
            default ->
                outdated[slot]
                        ? null
                        : new Step(
                                "read" + stream + length,
                                side -> flag
                                        ? side.readers[slot].read()
                                        : Arrays.hashCode(side.readers[slot].readNBytes(length)) + " to "
                                                + side.readers[slot].getPos());
        };
    }

    private Step writer(int slot, String text, Twin.Call open) {
        return new Step(text, side -> {
            org.apache.hadoop.io.IOUtils.closeStream(side.writers[slot]);
            side.writers[slot] = null;
            side.writers[slot] = (FSDataOutputStream) open.on(side);
            return side.writers[slot].getPos();
        });
    }

    private Step overwriting(Step step) {
        Arrays.fill(outdated, true);
        return step;
    }

    /** A writer that is not alone may write over another's bytes. */
    private Step changingInPlace(int slot, Step step) {
        boolean alone =
                IntStream.range(0, Twin.STREAMS).allMatch(other -> other == slot || stock.writers[other] == null);
        return alone && random.nextBoolean() ? step : overwriting(step);
    }

    /** What another program does. */
    private Step behindItsBack(String name) throws IOException {
        Path path = stock.root.resolve(name);
        if (Files.isRegularFile(path)) {
            byte[] bytes = Fixtures.randomBytes(random.nextInt(6000), 1);
            return new Step(
                    "grow " + name,
                    side -> Files.write(side.root.resolve(name), bytes, StandardOpenOption.APPEND) != null);
        }
        if (Files.exists(path, NOFOLLOW_LINKS) || !Files.isDirectory(path.getParent())) {
            return null;
        }
        // Never upwards, so that no link leads out of the tree after a rename.
        Path target = Path.of(random.nextInt(4) == 0 ? pick(names) + "/" + pick(names) : pick(names));
        return random.nextInt(10) == 0
                ? new Step(
                        "mkfifo " + name,
                        side -> Child.of("mkfifo", side.root.resolve(name).toString())
                                .run()
                                .exitCode())
                : new Step(
                        "link " + name + " to " + target,
                        side -> Files.createSymbolicLink(side.root.resolve(name), target) != null);
    }

    /** Stock lists such a directory as empty. */
    private boolean hidesEntries() throws IOException {
        for (Path entry : Twin.entries(stock.root)) {
            if (!entry.equals(stock.root) && (Twin.mode(entry.getParent()) & 0100) == 0) {
                return true;
            }
        }
        return false;
    }

    private boolean isPipe(String name) {
        Path path = stock.root.resolve(name);
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    private boolean hasColon() throws IOException {
        return Twin.entries(stock.root).stream()
                .anyMatch(entry -> entry.toString().contains(":"));
    }

    /** A link that leads back up makes a walk as deep as the kernel allows, which only takes long. */
    private static boolean hasLinkedDirectory(Path top) throws IOException {
        if (!Files.isDirectory(top)) {
            return false;
        }
        for (Path entry : Twin.entries(top.toRealPath())) {
            if (Files.isSymbolicLink(entry) && Files.isDirectory(entry) && entry.startsWith(entry.toRealPath())) {
                return true;
            }
        }
        return false;
    }
}
