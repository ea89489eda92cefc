package io.hintio.bridge.internal.libc;

import io.hintio.core.spi.UnavailableException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Why a native library could not be unpacked from its jar and loaded. A loader tries several places and nests their
 * errors, so the telling one may be any cause or suppressed exception.
 */
public final class LoadFailure {
    private static final int MAX_NESTED = 64;
    private static final Pattern NEWER_GLIBC = Pattern.compile("GLIBC_([0-9.]+)");
    private static final String OTHER_LIBC = "Error relocating|Error loading shared library";
    private static final String NO_EXECUTION = "failed to map segment|noexec";
    private static final String NO_ROOM =
            "Read-only file system|No space left|Disk quota|Permission denied|[Tt]emporary directory";

    private final List<Throwable> nested = new ArrayList<>();

    public LoadFailure(Throwable failure) {
        nested.add(failure);
        for (int i = 0; i < nested.size() && i < MAX_NESTED; i++) {
            Throwable one = nested.get(i);
            if (one.getCause() != null) {
                nested.add(one.getCause());
            }
            Collections.addAll(nested, one.getSuppressed());
        }
    }

    /** Explains why JNA cannot be loaded. */
    static UnavailableException ofJna(LinkageError missing) {
        LoadFailure failure = new LoadFailure(missing);
        Finding finding = failure.ofMachine("jna.tmpdir")
                .or(() -> failure.find("ClassNotFoundException", "add the jar net.java.dev.jna:jna"))
                .orElseGet(() -> failure.unexplained("start Java with -Djna.debug_load=true to see each attempt"));
        return new UnavailableException("JNA cannot be loaded: " + finding.error(), finding.remedy(), missing);
    }

    /** The innermost error whose class or message has the pattern. */
    public Optional<Finding> find(String pattern, String remedy) {
        return innermostWith(Pattern.compile(pattern)).map(error -> new Finding(error, remedy));
    }

    /** A cause that lies with the machine. {@code directoryProperty} tells the loader where to unpack the library. */
    public Optional<Finding> ofMachine(String directoryProperty) {
        String elsewhere = "start Java with -D" + directoryProperty + "=DIR, for a directory that ";
        return innermostWith(NEWER_GLIBC)
                .map(error -> new Finding(
                        error, "the library needs glibc " + glibcWantedBy(error) + " or later; use a newer system"))
                .or(() -> find(OTHER_LIBC, "the library needs glibc; use a system or an image that has it"))
                .or(() -> find(NO_EXECUTION, elsewhere + "is not mounted noexec"))
                .or(() -> find(NO_ROOM, elsewhere + "can be written"));
    }

    /** The last cause, for a failure that no pattern explains. */
    public Finding unexplained(String remedy) {
        Throwable root = nested.get(0);
        for (int depth = 0; root.getCause() != null && depth < MAX_NESTED; depth++) {
            root = root.getCause();
        }
        return new Finding(root.toString(), remedy);
    }

    private Optional<String> innermostWith(Pattern pattern) {
        return nested.stream()
                .map(Throwable::toString)
                .filter(pattern.asPredicate())
                .reduce((outer, inner) -> inner);
    }

    private static String glibcWantedBy(String error) {
        Matcher version = NEWER_GLIBC.matcher(error);
        return version.find() ? version.group(1) : "";
    }

    /** The error that tells the cause, and what would cure it. */
    public record Finding(String error, String remedy) {}
}
