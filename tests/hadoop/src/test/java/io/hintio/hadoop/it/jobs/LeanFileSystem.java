package io.hintio.hadoop.it.jobs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The best peer that stock classes give: no checksums, large buffers, no chmod, and one stat for a status. */
public final class LeanFileSystem extends RawLocalFileSystem {
    private static final int BUFFER_BYTES = 1 << 20;

    @Override
    public String getScheme() {
        return "file";
    }

    @Override
    public void setPermission(Path path, FsPermission permission) {}

    @Override
    public FSDataOutputStream create(
            Path path, boolean overwrite, int buffer, short copies, long block, Progressable progress)
            throws IOException {
        return super.create(path, overwrite, BUFFER_BYTES, copies, block, progress);
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int buffer,
            short copies,
            long block,
            Progressable progress)
            throws IOException {
        return create(path, overwrite, buffer, copies, block, progress);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(pathToFile(path).toPath(), BasicFileAttributes.class);
            long modified = found.lastModifiedTime().toMillis();
            return new FileStatus(found.size(), found.isDirectory(), 1, 32 << 20, modified, makeQualified(path));
        } catch (FileSystemException missing) {
            throw new FileNotFoundException(path.toString());
        }
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        String[] names = pathToFile(path).list();
        if (names == null) {
            return new FileStatus[] {getFileStatus(path)};
        }
        FileStatus[] all = new FileStatus[names.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = getFileStatus(new Path(path, new Path(null, null, names[i])));
        }
        return all;
    }
}
