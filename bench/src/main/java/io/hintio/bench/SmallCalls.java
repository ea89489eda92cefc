package io.hintio.bench;

import static io.hintio.bench.BareLibc.checked;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.stream.Stream;

/**
 * A whole program that writes, examines, reads, renames, lists and deletes small files, and prints how many it did
 * in a second. Arguments: a provider's scheme or {@code floor}, a directory, and the number of files.
 */
public final class SmallCalls {
    private static final byte[] CONTENT = new byte[3000];

    private SmallCalls() {}

    public static void main(String[] arguments) throws IOException {
        Path plain = Files.createTempDirectory(Path.of(arguments[1]), "small-calls");
        Calls calls = arguments[0].equals("floor")
                ? new ByLibc(plain)
                : new ByProvider(Path.of(URI.create(arguments[0] + "://" + plain)));
        int files = Integer.parseInt(arguments[2]);
        calls.write("first");
        calls.delete("first");

        long began = System.nanoTime();
        long found = 0;
        for (int i = 0; i < files; i++) {
            calls.write("f" + i);
        }
        for (int i = 0; i < files; i++) {
            calls.examine("f" + i);
        }
        for (int i = 0; i < files; i++) {
            found += calls.read("f" + i);
        }
        for (int i = 0; i < files; i++) {
            calls.rename("f" + i, "g" + i);
        }
        long listed = calls.list();
        for (int i = 0; i < files; i++) {
            calls.delete("g" + i);
        }
        long nanos = System.nanoTime() - began;

        Files.delete(plain);
        if (found != (long) files * CONTENT.length || listed != files) {
            throw new IllegalStateException("read " + found + " bytes, and listed " + listed + " files");
        }
        System.out.println(files * 1e9 / nanos + " files/s");
    }

    private interface Calls {
        void write(String name) throws IOException;

        void examine(String name) throws IOException;

        int read(String name) throws IOException;

        void rename(String from, String to) throws IOException;

        /** Examines every entry, and gives their number. */
        long list() throws IOException;

        void delete(String name) throws IOException;
    }

    private record ByProvider(Path directory) implements Calls {
        @Override
        public void write(String name) throws IOException {
            Files.write(directory.resolve(name), CONTENT);
        }

        @Override
        public void examine(String name) throws IOException {
            Files.readAttributes(directory.resolve(name), BasicFileAttributes.class);
        }

        @Override
        public int read(String name) throws IOException {
            return Files.readAllBytes(directory.resolve(name)).length;
        }

        @Override
        public void rename(String from, String to) throws IOException {
            Files.move(directory.resolve(from), directory.resolve(to), StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public long list() throws IOException {
            try (Stream<Path> all = Files.walk(directory)) {
                return all.count() - 1;
            }
        }

        @Override
        public void delete(String name) throws IOException {
            Files.delete(directory.resolve(name));
        }
    }

    private record ByLibc(Path directory) implements Calls {
        @Override
        public void write(String name) {
            int file = checked(BareLibc.open(path(name), BareLibc.CREATE_EMPTY, 0666));
            checked(BareLibc.write(file, CONTENT, CONTENT.length));
            checked(BareLibc.close(file));
        }

        @Override
        public void examine(String name) {
            checked(BareLibc.statx(BareLibc.WORKING_DIRECTORY, path(name), 0, BareLibc.BASIC_STATS, new byte[256]));
        }

        @Override
        public int read(String name) {
            int file = checked(BareLibc.open(path(name), BareLibc.READ_ONLY, 0));
            int count = checked(BareLibc.read(file, new byte[CONTENT.length], CONTENT.length));
            checked(BareLibc.close(file));
            return count;
        }

        @Override
        public void rename(String from, String to) {
            checked(BareLibc.rename(path(from), path(to)));
        }

        @Override
        public long list() throws IOException {
            long count = 0;
            try (var entries = Files.newDirectoryStream(directory)) {
                for (Path entry : entries) {
                    examine(entry.getFileName().toString());
                    count++;
                }
            }
            return count;
        }

        @Override
        public void delete(String name) {
            checked(BareLibc.unlink(path(name)));
        }

        private String path(String name) {
            return directory.resolve(name).toString();
        }
    }
}
