package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.spi.LinkWalk;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * Follows a path to its last component, as a kernel does for a mount. The library's own walk lets {@code ..} lead above
 * the client's root. Its methods block.
 */
final class Walk extends LinkWalk implements AutoCloseable {

    private final Client client;
    private final Lock shape;

    /** The directories from below the root down to the one that holds the last component. */
    private final Deque<Step> steps = new ArrayDeque<>();

    private String last = ".";

    private record Step(String name, Inode directory) {}

    private Walk(Client client) {
        this.client = client;
        this.shape = client.entries.keepShape();
    }

    /** Goes to the directory that holds the path's last component, which it does not look at. */
    static Walk to(Client client, Path path) {
        return to(client, path, false);
    }

    private static Walk to(Client client, Path path, boolean followsLink) {
        Walk walk = new Walk(client);
        try {
            walk.start(path, followsLink);
            return walk;
        } catch (RuntimeException failure) {
            walk.close();
            throw failure;
        }
    }

    /** Makes later walks follow no link below the directory that this path leads to now. */
    static void refuseLinksBelow(Client client, Path directory) {
        try (Walk walk = new Walk(client)) {
            walk.goInto(CStrings.nameOf(directory));
            client.refusingLinks.put(directory, walk.realName());
        }
    }

    /** Below a directory that refuses links, the walk takes that directory's real path and may follow none. */
    private void start(Path path, boolean followsLink) {
        String name = CStrings.nameOf(path);
        for (Path above = path; above != null && !client.refusingLinks.isEmpty(); above = above.getParent()) {
            String real = client.refusingLinks.get(above);
            if (real != null) {
                if (followsLink || !above.equals(path)) {
                    name = real + "/" + name.substring(CStrings.nameOf(above).length());
                    refuseLinks();
                }
                break;
            }
        }
        last = goToParentOf(name);
    }

    /** What the path is or, with {@code followsLink}, what it leads to. The caller closes it. */
    static Inode get(Client client, Path path, boolean followsLink, int want) {
        try (Walk walk = to(client, path, followsLink)) {
            return Inode.required(walk.find(followsLink, want));
        }
    }

    /** The directory reached. It belongs to this walk. */
    Inode directory() {
        return steps.isEmpty() ? client.root : steps.getLast().directory;
    }

    /** Whether this directory holds the last component, directly or further up. */
    boolean passes(Inode directory) {
        return steps.stream().anyMatch(step -> step.directory.isSameAs(directory));
    }

    /** The last component. {@code ifNone} is the error for the root, {@code .} and {@code ..}, which are no entries. */
    String entry(Errno ifNone) {
        if (last.equals(".")) {
            throw new HintIOException(ifNone);
        }
        return last;
    }

    /** The path without links or dots, for the calls that take only a path. */
    byte[] realPath() {
        return CStrings.ofName(realName());
    }

    private String realName() {
        StringBuilder path = new StringBuilder("/");
        steps.forEach(step -> path.append(step.name).append('/'));
        return path.append(last).toString();
    }

    /** Looks at the last component. A link that is followed moves this walk on to its target. Null if it is missing. */
    @Nullable
    Inode find(boolean followsLink, int want) {
        while (true) {
            Inode found = directory().find(last, want);
            if (found == null || !followsLink || found.kind() != FileInfo.Kind.LINK) {
                return found;
            }
            String target = targetOf(found);
            countLink();
            last = goToParentOf(target);
        }
    }

    @Override
    protected @Nullable String enter(String name) {
        if (name.equals("..")) {
            if (!steps.isEmpty()) {
                steps.removeLast().directory.close();
            }
            return null;
        }
        Inode next = directory().get(name, Statx.KIND);
        if (next.kind() == FileInfo.Kind.LINK) {
            return targetOf(next);
        }
        if (next.kind() != FileInfo.Kind.DIRECTORY) {
            next.close();
            throw new HintIOException(Errno.ENOTDIR);
        }
        steps.add(new Step(name, next));
        return null;
    }

    /** Closes the link. */
    private static String targetOf(Inode link) {
        try (link) {
            return link.readLink();
        }
    }

    @Override
    public void close() {
        try {
            returnToRoot();
        } finally {
            shape.unlock();
        }
    }

    @Override
    protected void returnToRoot() {
        while (!steps.isEmpty()) {
            steps.removeLast().directory.close();
        }
    }
}
