package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.core.FileInfo;
import java.io.IOException;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JDK's view of a name in an open directory, made to agree with this provider's buffers and file keys. */
record RelativeView(String name, PosixFileAttributeView jdk) implements PosixFileAttributeView {
    /** The view of this type, or null if there is none. */
    static <V extends FileAttributeView> @Nullable V of(Class<V> type, PosixFileAttributeView jdk) {
        if (requireNonNull(type) == BasicFileAttributeView.class) {
            return type.cast(new RelativeView("basic", jdk));
        }
        return type == PosixFileAttributeView.class || type == FileOwnerAttributeView.class
                ? type.cast(new RelativeView("posix", jdk))
                : null;
    }

    @Override
    public PosixFileAttributes readAttributes() throws IOException {
        BufferedChannels.emptyAll();
        return new Found(jdk.readAttributes());
    }

    @Override
    public void setTimes(@Nullable FileTime modified, @Nullable FileTime accessed, @Nullable FileTime created)
            throws IOException {
        BufferedChannels.emptyAll();
        jdk.setTimes(modified, accessed, created);
    }

    @Override
    public void setPermissions(Set<PosixFilePermission> permissions) throws IOException {
        jdk.setPermissions(permissions);
    }

    @Override
    public UserPrincipal getOwner() throws IOException {
        return jdk.getOwner();
    }

    @Override
    public void setOwner(UserPrincipal owner) throws IOException {
        jdk.setOwner(owner);
    }

    @Override
    public void setGroup(GroupPrincipal group) throws IOException {
        jdk.setGroup(group);
    }

    private record Found(PosixFileAttributes jdk) implements PosixFileAttributes {
        /** Only the text of the JDK's key tells its numbers. */
        private static final Pattern KEY = Pattern.compile("\\(dev=(\\p{XDigit}+),ino=(-?\\d+)\\)");

        /** Programs compare it with the key of a path, to learn whether they have opened the directory they meant. */
        @Override
        public Object fileKey() {
            Matcher key = KEY.matcher(String.valueOf(jdk.fileKey()));
            return key.matches()
                    ? new FileInfo.Identity(Long.parseUnsignedLong(key.group(1), 16), Long.parseLong(key.group(2)))
                    : jdk.fileKey();
        }

        @Override
        public FileTime lastModifiedTime() {
            return jdk.lastModifiedTime();
        }

        @Override
        public FileTime lastAccessTime() {
            return jdk.lastAccessTime();
        }

        @Override
        public FileTime creationTime() {
            return jdk.creationTime();
        }

        @Override
        public boolean isRegularFile() {
            return jdk.isRegularFile();
        }

        @Override
        public boolean isDirectory() {
            return jdk.isDirectory();
        }

        @Override
        public boolean isSymbolicLink() {
            return jdk.isSymbolicLink();
        }

        @Override
        public boolean isOther() {
            return jdk.isOther();
        }

        @Override
        public long size() {
            return jdk.size();
        }

        @Override
        public UserPrincipal owner() {
            return jdk.owner();
        }

        @Override
        public GroupPrincipal group() {
            return jdk.group();
        }

        @Override
        public Set<PosixFilePermission> permissions() {
            return jdk.permissions();
        }
    }
}
