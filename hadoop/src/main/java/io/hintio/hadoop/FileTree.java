package io.hintio.hadoop;

import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * The files below a directory. Many directories are listed at a time, and each is read to its end, so an iterator that
 * is dropped halfway holds nothing open.
 */
final class FileTree implements RemoteIterator<LocatedFileStatus> {
    private final FileSystem fs;
    private final Statuses statuses;
    private final PathFilter visible;
    private final boolean recursive;
    private final Deque<Path> unlisted = new ArrayDeque<>();
    private final Queue<FileStatus> files = new ArrayDeque<>();

    FileTree(FileSystem fs, Statuses statuses, Path top, boolean recursive, PathFilter visible) throws IOException {
        this.fs = fs;
        this.statuses = statuses;
        this.visible = visible;
        this.recursive = recursive;
        take(statuses.list(top));
    }

    @Override
    public boolean hasNext() throws IOException {
        while (files.isEmpty() && !unlisted.isEmpty()) {
            List<Path> next = unlisted.stream().limit(SideBySide.AT_A_TIME).toList();
            List<FileStatus> entries = statuses.listAll(next);
            next.forEach(listed -> unlisted.pop());
            take(entries);
        }
        return !files.isEmpty();
    }

    @Override
    public LocatedFileStatus next() throws IOException {
        if (!hasNext()) {
            throw new NoSuchElementException("there are no more files");
        }
        FileStatus file = files.remove();
        return new LocatedFileStatus(file, fs.getFileBlockLocations(file, 0, file.getLen()));
    }

    private void take(List<FileStatus> entries) {
        for (FileStatus entry : entries) {
            if (!visible.accept(entry.getPath())) {
                continue;
            }
            if (!entry.isDirectory()) {
                files.add(entry);
            } else if (recursive) {
                // List the deepest directories first, so that few wait to be listed.
                unlisted.push(entry.getPath());
            }
        }
    }
}
