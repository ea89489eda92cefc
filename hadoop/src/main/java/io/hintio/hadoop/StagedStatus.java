package io.hintio.hadoop;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The status of a file that is still being written behind its task. Spark asks for each file's length, which is known
 * without a call. Only the storage knows who may use the file, so that is found out when it is asked for.
 */
final class StagedStatus extends FileStatus {
    private static final long serialVersionUID = 1;

    private final transient Statuses statuses;

    StagedStatus(Statuses statuses, Path path, long length, long blockSize) {
        super(length, false, 1, blockSize, System.currentTimeMillis(), path);
        this.statuses = statuses;
    }

    @Override
    public FsPermission getPermission() {
        return stored().getPermission();
    }

    @Override
    public String getOwner() {
        return stored().getOwner();
    }

    @Override
    public String getGroup() {
        return stored().getGroup();
    }

    private FileStatus stored() {
        try {
            return statuses.of(statuses.stat(getPath()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Object writeReplace() {
        return stored();
    }
}
