package io.hintio.provider.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The views {@code basic}, {@code owner} and {@code posix} of one path. */
record AttributeView(String name, ProviderPath path, boolean followLink) implements PosixFileAttributeView {
    static AttributeView of(ProviderPath path, LinkOption... options) {
        return new AttributeView("posix", path, NameCalls.followsLinks(options));
    }

    /** The view of this type, or null if there is none. */
    <V extends FileAttributeView> @Nullable V as(Class<V> type) {
        String known = nameOf(requireNonNull(type));
        return known == null
                ? JdkCalls.attributeView(path, type, linkOptions())
                : type.cast(new AttributeView(known, path, followLink));
    }

    private static @Nullable String nameOf(Class<?> type) {
        if (type == BasicFileAttributeView.class) {
            return "basic";
        }
        if (type == FileOwnerAttributeView.class) {
            return "owner";
        }
        return type == PosixFileAttributeView.class ? "posix" : null;
    }

    <A extends BasicFileAttributes> A read(Class<A> type) throws IOException {
        return type.isAssignableFrom(Attributes.class)
                ? type.cast(readAttributes())
                : JdkCalls.readAttributes(path, type, linkOptions());
    }

    @Override
    public PosixFileAttributes readAttributes() throws IOException {
        return new Attributes(NameCalls.examine(path, followLink));
    }

    @Override
    public void setTimes(@Nullable FileTime modified, @Nullable FileTime accessed, @Nullable FileTime created)
            throws IOException {
        if (modified == null && accessed == null) {
            return;
        }
        // target() also flushes this JVM's channels on the file. If they wrote their buffers later, that would change
        // the time again.
        FileInfo file = target();
        try {
            path.names()
                    .setTimes(
                            file.path(),
                            modified == null ? file.modified() : modified.toInstant(),
                            accessed == null ? file.accessed() : accessed.toInstant());
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, path, null);
        }
    }

    @Override
    public void setPermissions(Set<PosixFilePermission> permissions) throws IOException {
        int bits = PermissionBits.of(permissions);
        if (!followLink && NameCalls.stat(path, false).kind() == FileInfo.Kind.LINK) {
            throw JdkExceptions.ofName(new HintIOException(Errno.ELOOP), path, null);
        }
        try {
            path.names().setPermissions(path.plain(), bits);
        } catch (HintIOException failure) {
            rethrowUnlessIgnoredByMount(failure);
        }
    }

    private void setAccounts(Path file, String owner, String group) throws IOException {
        try {
            path.names().setOwner(file, owner, group);
        } catch (HintIOException failure) {
            rethrowUnlessIgnoredByMount(failure);
        }
    }

    /** The default provider passes over a change that the system accepts and the mount does not keep, as on SMB. */
    private void rethrowUnlessIgnoredByMount(HintIOException failure) throws IOException {
        if (failure.errorClass() != ErrorClass.UNSUPPORTED_OPERATION
                || failure.errno().isPresent()) {
            throw JdkExceptions.ofName(failure, path, null);
        }
    }

    @Override
    public UserPrincipal getOwner() throws IOException {
        return readAttributes().owner();
    }

    @Override
    public void setOwner(UserPrincipal owner) throws IOException {
        if (requireNonNull(owner) instanceof GroupPrincipal) {
            throw new IOException("the group " + owner.getName() + " cannot own a file");
        }
        FileInfo file = target();
        setAccounts(file.path(), owner.getName(), file.group());
    }

    @Override
    public void setGroup(GroupPrincipal group) throws IOException {
        String groupName = group.getName();
        FileInfo file = target();
        setAccounts(file.path(), file.owner(), groupName);
    }

    /**
     * Examines the file that this view describes, after flushing this JVM's channels on it. If the view follows links,
     * the result has the target's path, because hintio's calls would set the times and the owner of the link itself.
     */
    private FileInfo target() throws IOException {
        FileInfo found = NameCalls.currentStat(path, false);
        return followLink && found.kind() == FileInfo.Kind.LINK
                ? NameCalls.currentStat(path.toRealPath(), false)
                : found;
    }

    private LinkOption[] linkOptions() {
        return followLink ? new LinkOption[0] : new LinkOption[] {NOFOLLOW_LINKS};
    }
}
