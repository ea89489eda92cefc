package io.hintio.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The least that a fresh JVM must do to list the benchmark's tree, or to copy it so that no crash leaves part of a file
 * under its name. It knows only a directory of directories of small files, and keeps no owner or ACL. With one argument
 * it lists, and with two it copies.
 */
public final class TreeFloor {
    private static final int THREADS = 64;

    private TreeFloor() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Path source = Path.of(arguments[0]);
        List<Callable<String>> work = new ArrayList<>();
        for (Path directory : entries(source)) {
            work.add(() -> arguments.length == 1
                    ? list(directory)
                    : copy(directory, Path.of(arguments[1]).resolve(directory.getFileName())));
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<String> lines : threads.invokeAll(work)) {
                System.out.print(lines.get());
            }
        } finally {
            threads.shutdown();
        }
    }

    private static String list(Path directory) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (Path file : entries(directory)) {
            BasicFileAttributes found = stat(file);
            lines.append(found.size() + " " + found.lastModifiedTime() + " " + file + "\n");
        }
        return lines.toString();
    }

    private static String copy(Path source, Path target) throws IOException {
        boolean isNew = !Files.exists(target);
        Files.createDirectories(target);
        for (Path file : entries(source)) {
            BasicFileAttributes original = stat(file);
            Path copy = target.resolve(file.getFileName());
            if (isNew || !isUpToDate(copy, original)) {
                publish(Files.readAllBytes(file), copy);
                Files.getFileAttributeView(copy, BasicFileAttributeView.class)
                        .setTimes(original.lastModifiedTime(), original.lastAccessTime(), null);
            }
        }
        return "";
    }

    private static boolean isUpToDate(Path copy, BasicFileAttributes original) throws IOException {
        try {
            BasicFileAttributes found = stat(copy);
            return found.size() == original.size()
                    && found.lastModifiedTime().toMillis()
                            == original.lastModifiedTime().toMillis();
        } catch (NoSuchFileException missing) {
            return false;
        }
    }

    private static void publish(byte[] content, Path file) throws IOException {
        Path temporary = Path.of(file + ".new");
        try (FileChannel out = FileChannel.open(temporary, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW)) {
            out.write(ByteBuffer.wrap(content));
            out.force(true);
        }
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static BasicFileAttributes stat(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    }

    private static List<Path> entries(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(directory)) {
            listing.forEach(entries::add);
        }
        return entries;
    }
}
