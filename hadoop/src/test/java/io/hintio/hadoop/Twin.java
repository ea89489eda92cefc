package io.hintio.hadoop;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RemoteIterator;

/** One side of a differential test: a file system, its own tree, and the streams that are open on it. */
final class Twin implements AutoCloseable {
    static final int STREAMS = 3;

    final FileSystem fs;
    final Path root;
    final FSDataInputStream[] readers = new FSDataInputStream[STREAMS];
    final FSDataOutputStream[] writers = new FSDataOutputStream[STREAMS];

    /** One call, the same on both sides. */
    interface Call {
        Object on(Twin side) throws Exception;
    }

    Twin(FileSystem fs, Path root) throws IOException {
        this.fs = fs;
        this.root = Files.createDirectories(root);
        fs.setWorkingDirectory(new org.apache.hadoop.fs.Path(root.toString()));
    }

    /** The name in one of the four ways in which callers spell it. */
    org.apache.hadoop.fs.Path path(String name, int spelling) {
        String absolute = root + "/" + name;
        return switch (spelling) {
            case 0 -> new org.apache.hadoop.fs.Path(null, null, absolute);
            case 1 -> new org.apache.hadoop.fs.Path("file", null, absolute);
            case 2 -> new org.apache.hadoop.fs.Path("file", "", absolute);
            default -> new org.apache.hadoop.fs.Path(null, null, name);
        };
    }

    /** The call's result or the class of its exception, as text that does not depend on the side. It obeys permissions. */
    String outcome(Call call) {
        Unprivileged unprivileged = new Unprivileged();
        try (unprivileged) {
            return describe(call.on(this)).replace(root.toString(), "/ROOT");
        } catch (Exception thrown) {
            return thrown.getClass().getName();
        }
    }

    private String describe(Object result) throws IOException {
        if (result instanceof FileStatus status) {
            // Hadoop's own status runs ls for its mode and owner; the trees show those.
            return status.getPath().toUri() + " " + (status.isDirectory() ? "directory" : status.getLen()) + " "
                    + status.getBlockSize() + " " + status.getReplication();
        }
        if (result instanceof RemoteIterator<?> iterator) {
            List<Object> all = new ArrayList<>();
            while (iterator.hasNext()) {
                all.add(iterator.next());
            }
            return describe(all.toArray());
        }
        if (result instanceof Object[] several) {
            List<String> each = new ArrayList<>();
            for (Object one : several) {
                each.add(describe(one));
            }
            return each.stream().sorted().toList().toString();
        }
        return String.valueOf(result);
    }

    /** Every entry with its kind, mode and content, and its time if a call has set that. */
    List<String> tree() throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path entry : entries(root)) {
            String content = Files.isSymbolicLink(entry)
                    ? Files.readSymbolicLink(entry).toString()
                    : Files.isRegularFile(entry)
                            ? Files.size(entry) + " #" + Arrays.hashCode(Files.readAllBytes(entry))
                            : "";
            lines.add(root.relativize(entry) + " " + Integer.toOctalString(mode(entry)) + " " + content + " "
                    + setTime(entry));
        }
        return lines;
    }

    static List<Path> entries(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            return all.sorted().toList();
        }
    }

    static int mode(Path entry) throws IOException {
        return (Integer) Files.getAttribute(entry, "unix:mode", NOFOLLOW_LINKS);
    }

    /** The tests set only times in the year 1970. Any other is the clock's, and counts as 0. */
    static long setTime(Path entry) throws IOException {
        FileTime time = Files.getLastModifiedTime(entry, NOFOLLOW_LINKS);
        return time.toMillis() < Integer.MAX_VALUE ? time.toMillis() : 0;
    }

    @Override
    public void close() {
        org.apache.hadoop.io.IOUtils.closeStreams(readers);
        org.apache.hadoop.io.IOUtils.closeStreams(writers);
    }
}
