package io.hintio.provider.internal;

import io.hintio.core.FileInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.Set;

/** A {@link FileInfo} in the JDK's terms. */
record Attributes(FileInfo info) implements PosixFileAttributes {
    private static final UserPrincipalLookupService ACCOUNTS =
            FileSystems.getDefault().getUserPrincipalLookupService();

    @Override
    public FileTime lastModifiedTime() {
        return FileTime.from(info.modified());
    }

    @Override
    public FileTime lastAccessTime() {
        return FileTime.from(info.accessed());
    }

    /**
     * Asks the JDK only now, which is safe because a creation time never changes. If it is unknown, this returns the
     * time of the last change, as the JDK does.
     */
    @Override
    public FileTime creationTime() {
        return JdkCalls.creationTime(info).orElseGet(this::lastModifiedTime);
    }

    @Override
    public boolean isRegularFile() {
        return info.kind() == FileInfo.Kind.FILE;
    }

    @Override
    public boolean isDirectory() {
        return info.kind() == FileInfo.Kind.DIRECTORY;
    }

    @Override
    public boolean isSymbolicLink() {
        return info.kind() == FileInfo.Kind.LINK;
    }

    @Override
    public boolean isOther() {
        return info.kind() == FileInfo.Kind.OTHER;
    }

    @Override
    public long size() {
        return info.size();
    }

    @Override
    public Object fileKey() {
        return info.identity();
    }

    @Override
    public UserPrincipal owner() {
        try {
            return ACCOUNTS.lookupPrincipalByName(info.owner());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public GroupPrincipal group() {
        try {
            return ACCOUNTS.lookupPrincipalByGroupName(info.group());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public Set<PosixFilePermission> permissions() {
        return PermissionBits.toSet(info.permissions());
    }
}
