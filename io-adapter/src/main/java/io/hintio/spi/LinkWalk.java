package io.hintio.spi;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Follows a path a component at a time, and through its links, as the kernel does. A subclass holds the directory
 * reached, and asks its storage. Paths and names have one character for each byte.
 */
public abstract class LinkWalk {
    /** The most links that Linux follows in one path. */
    public static final int MAX_LINKS = 40;

    private int linksLeft = MAX_LINKS;

    /** Begins a path, in which {@link #MAX_LINKS} may be followed. */
    protected LinkWalk() {}

    /** Goes to the top, for a path or a link's target that starts with a slash. */
    protected abstract void returnToRoot();

    /** Goes into an entry, or to {@code ..}. If the entry is a link, it stays and gives the link's target. */
    protected abstract @Nullable String enter(String name);

    /** Goes to the directory that the path names. */
    protected final void goInto(String path) {
        goToParentOf(path.isEmpty() ? path : path + "/");
    }

    /** Goes to the directory that holds the last component, and gives that. It is "." if the path must be a directory. */
    protected final String goToParentOf(String path) {
        Deque<String> ahead = new ArrayDeque<>();
        putInFront(path, ahead);
        while (ahead.size() > 1 || "..".equals(ahead.peek())) {
            String name = ahead.remove();
            String target = name.equals(".") ? null : enter(name);
            if (target != null) {
                countLink();
                putInFront(target, ahead);
            }
        }
        return ahead.isEmpty() ? "." : ahead.element();
    }

    private void putInFront(String path, Deque<String> ahead) {
        if (path.startsWith("/")) {
            returnToRoot();
        }
        String[] names = path.split("/", -1);
        for (int i = names.length - 1; i >= 0; i--) {
            ahead.addFirst(names[i].isEmpty() ? "." : names[i]);
        }
    }

    /** Counts a link that is about to be followed. Fails with {@code ELOOP} if no more may be. */
    protected final void countLink() {
        if (refusesLinks()) {
            throw new HintIOException(Errno.ELOOP);
        }
        linksLeft--;
    }

    /** Lets no further link be followed. */
    protected final void refuseLinks() {
        linksLeft = 0;
    }

    /** Whether the next link would fail with {@code ELOOP}. */
    public final boolean refusesLinks() {
        return linksLeft == 0;
    }
}
