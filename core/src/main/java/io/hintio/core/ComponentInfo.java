package io.hintio.core;

import java.util.List;
import reactor.core.publisher.Mono;

/**
 * A driver or file system that was found, whether or not it can serve.
 *
 * @param kind driver or file system
 * @param name the name that lists, variables and prefixes use
 * @param priority its priority after any override
 * @param state whether it can serve
 * @param reason why it cannot; empty if it can
 * @param remedy what would let it serve; may be empty
 * @param capabilities its optional abilities, as lower-case words such as {@code direct_io}
 * @param defaultHints the hints that a file system brings
 * @param resources the block devices under a driver, or the mounts that a file system would serve. Nothing is looked
 *     at before a subscription, and each one looks afresh. It signals on the blocking pool; cancel does not stop it.
 */
public record ComponentInfo(
        Kind kind,
        String name,
        int priority,
        State state,
        String reason,
        String remedy,
        List<String> capabilities,
        Info defaultHints,
        Mono<List<Resource>> resources) {

    /** The kinds of component. */
    public enum Kind {
        /** Moves bytes. */
        DRIVER,
        /** Holds the rules of one kind of storage. */
        FILE_SYSTEM
    }

    /** Whether a component can serve. */
    public enum State {
        /** It is asked for each file. */
        AVAILABLE,
        /** It cannot work on this machine. */
        UNAVAILABLE,
        /** An allow-list leaves it out, so it was not tried. */
        EXCLUDED
    }

    /**
     * A mount or a block device. Control characters in its text are escaped.
     *
     * @param path the mount point, or the device's node
     * @param type the mount's file-system type, or {@code block}
     * @param source what is mounted; empty for a block device
     * @param alignmentBytes what direct transfers on a mount are aligned to, or a device's logical block size
     */
    public record Resource(String path, String type, String source, int alignmentBytes) {}
}
